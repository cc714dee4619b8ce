"""What each page shows. Ids can be guessed, so every one is looked up within the link's scope."""

import time
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from twinwell_protocol.counting import counted
from twinwell_protocol.daily import day_at, game_of
from twinwell_protocol.standings import ranked

from .. import limits
from ..history.store import Store
from . import brackets, charts, lines
from .lines import day, isolated


class Page(NamedTuple):
    kind: str  # names its template
    id: int
    title: str  # the result in a line
    description: str
    values: Mapping[str, Any] = {}
    parts: Iterable[tuple[str, int]] = ()  # the pages that its saved file takes in
    query: Mapping[str, int] = {}  # that names it, besides its id


def notice(title: str, description: str) -> Page:
    return Page("notice", 0, title, description)


class Pages:
    """Each method gives None if the scope has no such thing."""

    def __init__(self, store: Store, scope: int, *, for_file: bool = False) -> None:
        self._store, self._scope = store, scope
        self._listed = limits.SAVED_MATCHES if for_file else limits.MATCHES_PER_PAGE

    def home(self, page: int = 0) -> Page:
        why = "Results appear here as soon as a round ends. Keep this link."
        home = self.evening(0, page) or notice(lines.NOTHING_YET, why)
        if self._scope:
            return home
        today = day_at(time.time())
        daily = {"daily": self._store.daily.table(today), "game": game_of(today)}
        return home._replace(values={**home.values, **daily})

    def evening(self, id: int, page: int = 0) -> Page | None:
        store, scope = self._store, self._scope
        if not (evening := store.evenings.report(scope, id, page, self._listed)):
            return None
        span, title = evening.span, lines.of_evening(evening)
        finished = [each.id for each in evening.tournaments]
        others = dict.fromkeys(
            x.tournament for x in evening.matches if x.tournament not in finished
        )
        under_way = {id: room for id in others if id and (room := store.rooms.playing(scope, id))}
        values = {
            "evening": evening,
            "season": store.seasons.named(span.season),
            "under_way": under_way,
            "neighbours": store.evenings.neighbours(scope, span),
            "number": page,
        }
        table = lines.of_table(evening.table)
        description = day(span.started_at) + (f". {table}" if table not in ("", title) else "")
        parts = [("tournament", id) for id in (*under_way, *finished)]
        parts += [("match", match.id) for match in evening.matches]
        return Page("evening", span.id, title, description, values, parts, {"page": page})

    def match(self, id: int) -> Page | None:
        store, scope = self._store, self._scope
        if not (report := store.matches.report(scope, id)):
            return None
        match = report.match
        values = {
            "report": report,
            "sides": charts.sides_of(report),
            "course": charts.course_of(report),
            "evening": store.matches.evening_of(id),
            "has_bracket": match.tournament and store.rooms.has_tournament(scope, match.tournament),
            "known": store.seasons.who_played(scope, [each.player for each in match.players]),
        }
        description = f"{lines.terms(match)}, in {isolated(match.room)}. {day(match.played_at)}"
        return Page("match", id, lines.of_match(match), description, values)

    def tournament(self, id: int) -> Page | None:
        if not (found := self._store.rooms.tournament(self._scope, id)):
            return None
        tournament, played_at, evening = found
        stored, entrants = self._store.matches.of_tournament(self._scope, id), ranked(tournament)
        values = {
            "tournament": tournament,
            "played_at": played_at,
            "evening": evening,
            "entrants": entrants,
            "trees": brackets.trees_of(tournament, stored),
            "grid": brackets.grid_of(tournament, stored),
            "whole_match": stored.get(None),
        }
        title = f"A {lines.format_name(tournament.format)} is under way"
        if tournament.finished:
            title = lines.of_champion(tournament.format, entrants[0].name)
        podium = ", ".join(f"{each.place}. {isolated(each.name)}" for each in entrants[:3])
        where = f"{counted(len(entrants), 'player')}, in {isolated(tournament.room)}"
        parts = [("match", match) for match in stored.values()]
        description = f"{podium}. {where}. {day(played_at)}"
        return Page("tournament", id, title, description, values, parts)

    def season(self, id: int, page: int = 0) -> Page | None:
        store, most = self._store, limits.EVENINGS_PER_PAGE
        if not (report := store.seasons.report(self._scope, id)):
            return None
        season = report.season
        spans = store.evenings.spans(self._scope, season.id, page * most, most + 1)
        values = {
            "report": report,
            "grids": {unit: charts.head_to_head(report, unit) for unit in ("matches", "rounds")},
            "evenings": [(x, store.evenings.leader(self._scope, x)) for x in spans[:most]],
            "has_more": bool(spans[most:]),
            "number": page,
            "seasons": store.seasons.all(),
        }
        title = isolated(season.name)
        for first in report.table[:1]:
            title = f"{isolated(first.name)} {'won' if season.ended_at else 'leads'} {title}"
        description = lines.of_table(report.table) or lines.NOTHING_YET
        parts = [("match", match.id) for match in report.matches]
        return Page("season", season.id, title, description, values, parts, {"page": page})

    def player(self, id: int, season: int = 0) -> Page | None:
        if not (report := self._store.seasons.player(self._scope, id, season)):
            return None
        standing = report.standing
        name, season_name = isolated(standing.name), isolated(report.season.name)
        title = f"{name} has no results in {season_name}"
        if standing.rank:
            title = f"{name} is number {standing.rank} in {season_name}"
        description = "Matches {}-{}, rounds {}-{}".format(*standing.matches, *standing.rounds)
        values = {"report": report, "seasons": self._store.seasons.all()}
        return Page("player", id, title, description, values, query={"season": season})

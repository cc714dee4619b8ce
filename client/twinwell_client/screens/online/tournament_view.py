"""What a live tournament and a past one share: the podium, the bracket and the standings."""

from enum import StrEnum
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.bracket_plan import Plan
from twinwell_protocol.counting import counted
from twinwell_protocol.formats import traits_of
from twinwell_protocol.standings import standings_text
from twinwell_protocol.tournaments import Match, State

from ...cells.canvas import Canvas
from ...drawing.bracket import Marks, Pan, draw_bracket, neighbour
from ...drawing.clickable import MatchTarget, Target
from ...drawing.page import Area, draw_box
from ...drawing.podium import draw_podium
from ...drawing.scrolling import Scroll
from ...drawing.standings import draw_standings
from ...drawing.words import match_length
from ...net.session import Session
from ...ui.bindings import Binding, Button, Cursor, on
from ...ui.context import Context
from ...ui.intents import Intents
from ...ui.screen import Push, Screen
from ..replays.lists import ServerReplays
from .copying import Copied

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_PAGE_MATCHES = 5
_ROWS_FOR_MATCHES = 12  # with this many left over, a round robin's matches show below its table


class View(StrEnum):
    PODIUM = "podium"
    BRACKET = "bracket"
    MATCHES = "matches"  # of a round robin, which has no bracket
    STANDINGS = "standings"


class TournamentView(Screen):
    def __init__(self, context: Context, session: Session, tournament: m.Tournament) -> None:
        super().__init__(context)
        self.session = session
        self.picked: int | None = None  # until the player picks a match, we follow the play
        self._plan = Plan(tournament)
        self._views_turned = 0
        self._row, self._pan = Cursor(), Pan(Scroll(), Scroll())

    @property
    def plan(self) -> Plan:
        """It follows the room's tournament, if that is the one on show."""
        news, shown = self.session.tournament, self._plan.tournament
        if news and news is not shown and (news.id, news.room) == (shown.id, shown.room):
            self._plan = Plan(news)
            if news.finished != shown.finished:
                self._views_turned = 0
        return self._plan

    @property
    def tournament(self) -> m.Tournament:
        return self.plan.tournament

    @property
    def chosen(self) -> Match | None:
        matches = self.plan.matches
        if self.picked in matches:
            return matches[self.picked]
        interest: dict[str, int] = {State.PLAYING: 2, State.CALLED: 1}
        own, latest = self.session.match, self.tournament.latest
        return max(
            matches.values(),
            key=lambda match: (match == own, interest.get(match.state, 0), match.id == latest),
            default=None,
        )

    def view(self, turns: int = 0) -> View:
        views = [View.STANDINGS]
        if traits_of(self.tournament.format).lives:
            views.insert(0, View.BRACKET)
        elif self._lists_matches:
            views.append(View.MATCHES)
        if self.tournament.finished:
            views.insert(0, View.PODIUM)
        return views[(self._views_turned + turns) % len(views)]

    def view_bindings(self) -> list[Binding]:
        other = self.view(1)
        return [
            *self._moving(),
            on("v", "" if other is self.view() else other, self._turn),
            on("c", "copy", self._copy),
        ]

    def buttons(self) -> list[Button]:
        """A match is tapped, not stepped to."""
        return [each for each in super().buttons() if each.key not in _ARROWS]

    def drag(self, columns: int, rows: int, from_row: int) -> None:
        self.scroll.by(rows)
        self._pan.across.by(columns)
        self._pan.down.by(rows)

    def click(self, target: Target | None) -> Intents:
        if not isinstance(target, MatchTarget):
            return super().click(target)
        again, self.picked = self.picked == target.match, target.match
        return self.open_match() if again else None

    def open_match(self) -> Intents:
        """The chosen one."""
        return self.replays()

    def replays(self) -> Intents:
        return Push(ServerReplays(self.context, self.session, self.tournament.id))

    def draw_frame(self, canvas: Canvas, outer: Area, title: str) -> Area:
        tournament = self.tournament
        length = match_length(tournament.first_to, tournament.win_by)
        if traits_of(tournament.format).for_points:
            length = counted(len(tournament.matches), "round")
        note = f"{tournament.format} · {len(tournament.entrants)} entrants · {length}"
        return draw_box(canvas, self.theme, outer, title, note, airy=False)

    def draw_view(self, canvas: Canvas, area: Area, marks: Marks) -> None:
        theme, tournament = self.theme, self.tournament
        if self.view() is View.PODIUM:
            draw_podium(canvas, theme, area, tournament, self.scroll)
            return
        if self.view() is View.STANDINGS:
            row = self._row.index
            used = draw_standings(canvas, theme, area, tournament, marks, row, self.scroll) + 2
            area = area._replace(y=area.y + used, height=area.height - used)
            if not self._lists_matches or area.height < _ROWS_FOR_MATCHES:
                return
        chosen = match.id if (match := self.chosen) else None
        draw_bracket(canvas, theme, area, self.plan, marks, chosen, self._pan)

    @property
    def _lists_matches(self) -> bool:
        traits = traits_of(self.tournament.format)
        return traits.in_turns and not traits.for_points

    def _moving(self) -> list[Binding]:
        if self.view() is View.STANDINGS:
            return [self._row.binding(len(self.tournament.entrants), "scroll")]
        acts = {key: partial(self._move, *way) for key, way in _ARROWS.items()}
        acts["pageup"] = partial(self._move, 0, -1, _PAGE_MATCHES)
        acts["pagedown"] = partial(self._move, 0, 1, _PAGE_MATCHES)
        return [] if self.view() is View.PODIUM else [Binding("Arrows", "move", acts)]

    def _move(self, across: int, down: int, steps: int = 1) -> None:
        for _ in range(steps):
            if chosen := self.chosen:
                self.picked = neighbour(self.plan, chosen.id, across, down)

    def _copy(self) -> Intents:
        tournament, room = self.tournament, self.session.room
        is_here = room is not None and room.tournament == tournament.id
        key = room.results_key if room and is_here else self.session.records.standings_key
        page = ("tournament", tournament.id) if tournament.finished else ("", 0)
        return Push(Copied(self.context, "Standings", standings_text(tournament), key, *page))

    def _turn(self) -> None:
        self._views_turned += 1
        self.scroll = Scroll()

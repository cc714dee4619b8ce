"""Where each match of a tournament stands in its bracket, before any size is chosen."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from .formats import traits_of
from .messages import Tournament
from .tournaments import Bracket, Match, Verdict

_LAST_STAGES = ("Final", "Semi-finals", "Quarter-finals")


class Spot(NamedTuple):
    match: Match
    column: int
    lane: float  # a match that two others lead to stands half-way between them


class Link(NamedTuple):
    """The way of a winner."""

    source: Spot
    target: Spot
    slot: int  # which of the target's two players they become


class Section(NamedTuple):
    """A whole bracket, or one side of a double knockout."""

    titles: list[str]  # by column
    spots: list[Spot]
    links: list[Link]
    lanes: int


class Plan:
    """Byes are left out: whoever has one first appears in the match that they do play."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.matches = {x.id: x for x in tournament.matches if x.verdict != Verdict.BYE}
        # In the order of a match's players: one who drops in comes before one who won their way.
        self._sources: dict[int, list[tuple[Match, bool]]] = defaultdict(list)
        for won in (False, True):
            for match in tournament.matches:
                target = match.winner_to if won else match.loser_to
                if target is not None:
                    self._sources[target].append((match, won))
        self._titles: dict[int, str] = {}
        if traits_of(tournament.format).lives:
            upper = [x for x in self.matches.values() if x.bracket != Bracket.LOSERS]
            lower = [x for x in self.matches.values() if x.bracket == Bracket.LOSERS]
            self.sections = [self._tree(side) for side in (upper, lower) if side]
        else:
            self.sections = [self._grid(list(self.matches.values()))]
        self.columns = max((len(section.titles) for section in self.sections), default=0)

    def title(self, match: Match) -> str:
        return self._titles.get(match.id, "")

    def awaited(self, match: Match, slot: int) -> list[str]:
        """Who will fill an empty slot, unless a line shows it: in wordings that grow shorter."""
        source, won = self._source(match, slot) or (None, False)
        if source is None or won:
            crosses = source and source.bracket == Bracket.LOSERS != match.bracket
            return ["from the losers", "from below"] if crosses else []
        names = [self.tournament.entrants[who].name for who in source.players if who is not None]
        rivals = [f"loser: {' v '.join(names)}"] if len(names) == 2 else []
        return [*rivals, f"from {self.title(source).lower()}", "from above"]

    def _source(self, match: Match, slot: int) -> tuple[Match, bool] | None:
        """The match that a player comes from, looking through byes, and whether as its winner."""
        for source, won in self._sources[match.id][slot : slot + 1]:
            if source.id in self.matches:
                return source, won
            if won:
                return self._source(source, 0) or self._source(source, 1)
        return None

    def _tree(self, matches: Sequence[Match]) -> Section:
        stages = sorted({(match.bracket, match.stage) for match in matches})
        titles = [self._stage_title(*stage, stages) for stage in stages]
        spots: dict[int, Spot] = {}
        feeds: dict[int, list[tuple[Match, int]]] = {}
        for match in matches:
            sources = ((self._source(match, slot), slot) for slot in (0, 1))
            feeds[match.id] = [
                (source[0], slot)
                for source, slot in sources
                if source and source[1] and source[0].id in feeds
            ]
        lanes = count()

        def place(match: Match) -> Spot:
            above = [place(source).lane for source, _ in feeds[match.id]]
            column = stages.index((match.bracket, match.stage))
            self._titles[match.id] = titles[column]
            spots[match.id] = Spot(match, column, sum(above) / len(above) if above else next(lanes))
            return spots[match.id]

        for match in reversed(matches):
            if match.id not in spots:
                place(match)
        links = [
            Link(spots[source.id], spots[id], slot) for id in feeds for source, slot in feeds[id]
        ]
        return Section(titles, list(spots.values()), links, next(lanes))

    def _grid(self, matches: Sequence[Match]) -> Section:
        word = "Round" if traits_of(self.tournament.format).for_points else "Turn"
        stages = {stage: n for n, stage in enumerate(sorted({match.stage for match in matches}))}
        heights, spots = [0] * len(stages), []
        for match in matches:
            column = stages[match.stage]
            spots.append(Spot(match, column, heights[column]))
            heights[column] += 1
            self._titles[match.id] = f"{word} {match.stage}"
        return Section([f"{word} {stage}" for stage in stages], spots, [], max(heights, default=0))

    def _stage_title(self, bracket: str, stage: int, stages: Sequence[tuple[str, int]]) -> str:
        if bracket == Bracket.FINAL:
            return "Grand final" if stage == 1 else "Decider"
        own = [each for side, each in stages if side == bracket]
        to_go = own[-1] - stage
        if traits_of(self.tournament.format).lives == 1:
            return (
                _LAST_STAGES[to_go] if to_go < len(_LAST_STAGES) else f"Last {2 << min(to_go, 5)}"
            )
        side = "Losers" if bracket == Bracket.LOSERS else "Winners"
        return f"{side} {own.index(stage) + 1}" if to_go else f"{side}' final"

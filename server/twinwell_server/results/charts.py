"""What the charts and grids show, measured for the templates to draw."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from twinwell_protocol import messages as m
from twinwell_protocol.matches import MatchRound
from twinwell_protocol.rounds import side_of
from twinwell_protocol.seasons import WonLost


class Cell(NamedTuple):
    text: str = ""
    tone: str = ""  # a class of the style sheet
    match: int = 0  # that it leads to


class Grid(NamedTuple):
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]


class Step(NamedTuple):
    """A round in the course of its match."""

    round: MatchRound
    side: int | None  # that won it, as an index into the match's `sides`
    score: str  # after it, between two sides


def sides_of(report: m.MatchReport) -> list[int]:
    """By player."""
    sides: dict[int, int] = {}
    players = enumerate(report.match.players)
    return [sides.setdefault(side_of(each.team, at), len(sides)) for at, each in players]


def course_of(report: m.MatchReport) -> list[Step]:
    sides, steps = sides_of(report), []
    wins: Counter[int | None] = Counter()
    for round in report.rounds:
        side = sides[round.winners[0]] if round.winners else None
        wins[side] += 1
        steps.append(Step(round, side, f"{wins[0]}–{wins[1]}"))
    # The score is not always a count of these rounds: it may be in points, or some may be gone.
    adds_up = [wins[0], wins[1]] == [score for _, score in report.match.sides]
    return steps if adds_up else [step._replace(score="") for step in steps]


def score_cell(score: WonLost, match: int = 0) -> Cell:
    won, lost = score
    return Cell(f"{won}–{lost}", "won" if won > lost else "lost" if won < lost else "level", match)


def head_to_head(season: m.Season, unit: str) -> Grid | None:
    """`unit` is "matches" or "rounds"."""
    scores = {(x.player, x.rival): getattr(x, unit) for x in season.rivalries}
    cells = {pair: score_cell(score) for pair, score in scores.items() if any(score)}
    met = {player for player, _ in cells}
    players = [row for row in season.table if row.player in met]
    rows = [(a.name, [cells.get((a.player, b.player), Cell()) for b in players]) for a in players]
    return Grid([row.name for row in players], rows) if players else None


def heights(values: Sequence[float]) -> list[float]:
    """From 0 for the least to 1 for the greatest, or half-way if all are alike."""
    least, spread = min(values), max(values) - min(values)
    return [(value - least) / spread if spread else 0.5 for value in values]

"""A tournament's matches, as trees or as a grid. `stored` is `Matches.of_tournament`."""

from collections.abc import Mapping
from typing import NamedTuple

from twinwell_protocol import messages as m
from twinwell_protocol.bracket_plan import Plan, Section, Spot
from twinwell_protocol.formats import traits_of
from twinwell_protocol.text import columns
from twinwell_protocol.tournaments import Match, State

from .charts import Cell, Grid, score_cell

Stored = Mapping[int | None, int]

# In pixels.
_ROW, _LANE, _GAP, _TITLES = 28, 68, 16, 26
_LETTER, _BESIDE_NAME, _NARROWEST = 8, 44, 104


class Slot(NamedTuple):
    name: str  # empty while it is not known
    score: str
    won: bool


class Box(NamedTuple):
    x: int
    y: int
    slots: list[Slot]
    match: int


class Tree(NamedTuple):
    width: int
    height: int
    box_width: int
    titles: list[tuple[int, str]]  # each with its x
    boxes: list[Box]
    path: str  # the ways of the winners


def trees_of(tournament: m.Tournament, stored: Stored) -> list[Tree]:
    if not traits_of(tournament.format).lives:
        return []
    return [_tree(tournament, section, stored) for section in Plan(tournament).sections]


def grid_of(tournament: m.Tournament, stored: Stored) -> Grid | None:
    """Each entrant against each round of `points`, or against each other entrant."""
    traits, entrants = traits_of(tournament.format), tournament.entrants
    if traits.lives:
        return None
    order = sorted(range(len(entrants)), key=lambda who: entrants[who].place)
    cells: dict[tuple[int | None, int | None], Cell] = {}
    for match in filter(_has_begun, tournament.matches):
        if traits.for_points:
            for who, points in zip(match.players, match.score, strict=True):
                cells[who, match.stage] = Cell(str(points), "won" if who == match.winner else "")
            continue
        (a, b), (won, lost), id = match.players, match.score, stored.get(match.id, 0)
        for who, rival, score in ((a, b, (won, lost)), (b, a, (lost, won))):
            cell = cells[who, rival] = score_cell(score, id)
            if match.state != State.OVER:
                cells[who, rival] = cell._replace(tone="level")
            elif match.verdict:
                mark = ("W", "won") if who == match.winner else ("L", "lost")
                cells[who, rival] = Cell(*mark, id)
    keys = [match.stage for match in tournament.matches] if traits.for_points else order
    titles = [str(key) if traits.for_points else entrants[key].name for key in keys]
    empty = Cell()
    rows = [(entrants[who].name, [cells.get((who, key), empty) for key in keys]) for who in order]
    return Grid(titles, rows)


def _has_begun(match: Match) -> bool:
    return None not in match.players and (match.state == State.OVER or any(match.score))


def _tree(tournament: m.Tournament, section: Section, stored: Stored) -> Tree:
    longest = max(columns(each.name) for each in tournament.entrants)
    width = max(_NARROWEST, _LETTER * longest + _BESIDE_NAME)

    def x(column: int) -> int:
        return 1 + column * (width + _GAP)

    def y(spot: Spot) -> int:
        return _TITLES + round(spot.lane * _LANE)

    boxes = [
        Box(x(spot.column), y(spot), _slots(tournament, spot.match), stored.get(spot.match.id, 0))
        for spot in section.spots
    ]
    path = "".join(
        f"M{x(source.column) + width} {y(source) + _ROW}"
        f"H{x(target.column) - _GAP // 2}V{y(target) + _ROW}H{x(target.column)}"
        for source, target, _ in section.links
    )
    titles = [(x(column), title) for column, title in enumerate(section.titles)]
    size = x(len(titles)) - _GAP + 1, _TITLES + section.lanes * _LANE - (_LANE - 2 * _ROW) + 1
    return Tree(*size, width, titles, boxes, path)


def _slots(tournament: m.Tournament, match: Match) -> list[Slot]:
    slots = []
    for who, wins in zip(match.players, match.score, strict=True):
        won = who is not None and who == match.winner
        score = ("W" if won else "L") if match.verdict else str(wins) if _has_begun(match) else ""
        slots.append(Slot("" if who is None else tournament.entrants[who].name, score, won))
    return slots

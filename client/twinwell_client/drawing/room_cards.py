"""The boxes that fill a room between rounds. Each says as much as its space allows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from twinwell_protocol.counting import counted
from twinwell_protocol.messages import LastRound, MemberView, RoomView

from ..cells.canvas import Canvas, Row, cells, pad
from .clickable import KeyTarget, clickable
from .lettering import score_lettering
from .page import Area, draw_box, draw_rows
from .scoreboard import SIDE_COLOURS
from .tables import Field, table
from .theme import Theme
from .words import clock, ordinal

_TWO_ACROSS_FROM = 72
_LARGE_SCORE_FROM_ROWS = 16  # below this, the other cards need them more
_MOST_BARS = 8
_BORDER_COLUMNS, _BORDER_ROWS = 4, 2


class Card(NamedTuple):
    title: str
    rows: Callable[[int, int], list[Row]]  # given a width and the most rows
    note: str = ""


def draw_cards(canvas: Canvas, theme: Theme, area: Area, cards: Sequence[Card]) -> int:
    """In order, leaving out those that do not fit. Returns the row below them."""
    across, y = 2 if area.width >= _TWO_ACROSS_FROM else 1, area.y
    for first in range(0, len(cards), across):
        band, most = cards[first : first + across], area.bottom - y - _BORDER_ROWS
        width = area.width // len(band)
        insides = [card.rows(width - _BORDER_COLUMNS, most) for card in band]
        if 0 < (height := max(map(len, insides))) <= most:
            for index, (card, rows) in enumerate(zip(band, insides, strict=True)):
                box = Area(area.x + index * width, y, width, height + _BORDER_ROWS)
                inside = draw_box(canvas, theme, box, card.title, card.note, airy=False)
                draw_rows(canvas, inside, rows)
            y += height + _BORDER_ROWS
    return y


def score_cards(room: RoomView, my_id: int, theme: Theme) -> list[Card]:
    """None until a round has been played tonight."""
    if not (last := room.last_round):
        return []
    return [_tonight_card(room, last, my_id, theme), _last_round_card(last, theme)]


def _tonight_card(room: RoomView, last: LastRound, my_id: int, theme: Theme) -> Card:
    played = {name for name, _ in last.best}
    players = [x for x in (*room.members, *room.absent) if x.rounds_tonight or x.name in played]

    def rows(width: int, most: int) -> list[Row]:
        pair = sorted(players, key=lambda each: each.id != my_id)
        duel = _duel_score(pair, theme, width, most) if len(pair) == 2 else []
        return duel or _bars(players, theme, width, most)

    return Card("Tonight", rows, "rounds won")


def _last_round_card(last: LastRound, theme: Theme) -> Card:
    def rows(width: int, most: int) -> list[Row]:
        records: list[list[Field]] = [
            [
                (ordinal(each.place), theme.good if each.place == 1 else theme.muted),
                (name, theme.bold),
                (f"{each.stats.pieces_per_second(each.frames):.2f}", theme.text),
                (f"{each.stats.attack_per_minute(each.frames):.1f}", theme.text),
            ]
            for name, each in last.best[: max(2, most - 1)]
        ]
        columns = ("", 3), ("", max(0, width - 15)), ("PPS", -4), ("APM", -5)
        return table(columns, records, theme, width).rows

    return Card("Last round", rows, clock(max((x.frames for _, x in last.best), default=0)))


def offers_card(title: str, offers: Sequence[tuple[str, str]], theme: Theme) -> Card:
    """Each offer is a key, and what it leads to."""
    lines = [
        clickable(cells(f"{key.upper()} ", theme.accent) + cells(text, theme.text), KeyTarget(key))
        for key, text in offers
    ]
    return Card(title, lambda width, most: lines[: max(2, most)])


def _duel_score(pair: list[MemberView], theme: Theme, width: int, most: int) -> list[Row]:
    first, second = (
        cells(each.name, theme.pieces[colour])
        for each, colour in zip(pair, SIDE_COLOURS, strict=False)
    )
    below = [first + cells(" v ", theme.muted) + second]
    if any(matches := [each.matches_tonight for each in pair]):
        below.append(cells(f"{matches[0]}-{matches[1]} in matches", theme.text))
    height = most - len(below) if most >= _LARGE_SCORE_FROM_ROWS else min(3, most - len(below))
    score = score_lettering([x.rounds_tonight for x in pair], SIDE_COLOURS, theme, width, height)
    rows = [*filter(None, score), *below] if score and len(below[0]) <= width else []
    return [cells(" " * ((width - len(row)) // 2), theme.text) + row for row in rows]


def _bars(players: list[MemberView], theme: Theme, width: int, most: int) -> list[Row]:
    leaders = sorted(players, key=lambda each: (-each.matches_tonight, -each.rounds_tonight))
    leaders = leaders[: min(max(2, most), _MOST_BARS)]
    if not leaders:
        return []
    names = [cells(each.name, theme.bold) for each in leaders]
    matches = [counted(x.matches_tonight, "match") if x.matches_tonight else "" for x in leaders]
    name_width, best = max(map(len, names)) + 1, max(x.rounds_tonight for x in leaders)
    longest = min(width - name_width - max(map(len, matches)) - 5, 4 * best)
    return [
        pad(name, name_width, theme.text)
        + cells(f"{each.rounds_tonight:>{len(str(best))}} ", theme.text)
        + cells("▆" * -(-longest * each.rounds_tonight // max(1, best)), theme.pieces[colour])
        + cells(f" {won}", theme.muted)
        for each, name, won, colour in zip(leaders, names, matches, SIDE_COLOURS * 2, strict=False)
    ]

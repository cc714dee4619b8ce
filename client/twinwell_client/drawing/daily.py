"""The daily in words, and its table."""

from twinwell_protocol import messages as m
from twinwell_protocol.daily import DAY_SECONDS, day_at, game_of

from ..cells.canvas import Row, cells, pad
from .page import flowed
from .theme import Theme
from .words import clock, ordinal

_GAP = 3  # columns between two players


def short_date(day: int) -> str:
    date = game_of(day).date
    return f"{date.day} {date:%b}"


def time_left(day: int, seconds: float) -> str:
    """`seconds` are since 1970."""
    hours, minutes = divmod(-int((seconds - (day + 1) * DAY_SECONDS) // 60), 60)
    if hours < 0 or not (hours or minutes):
        return "over"
    return f"{hours}h {minutes:02}m left" if hours else f"{minutes}m left"


def daily_words(day: int, seconds: float) -> str:
    game = game_of(day)
    return f"{game.kind}, {game.length} · {short_date(day)} UTC · {time_left(day, seconds)}"


def place_words(place: m.DailyPlace, seconds: float) -> str:
    when = "today" if place.day == day_at(seconds) else f"on {short_date(place.day)}"
    return f"{ordinal(place.rank)} of {place.players} {when}"


def daily_rows(
    table: m.Daily, seconds: float, me: str, theme: Theme, width: int, height: int
) -> list[Row]:
    """A heading, then as many players as fit, several to a line. The asker is always among them."""
    title, words = cells("Daily ", theme.accent), daily_words(table.day, seconds)
    heading = [title + cells(words, theme.muted)]
    if len(heading[0]) > width:
        game, _, day = words.partition(" · ")
        heading = flowed([title + cells(game, theme.muted), cells(day, theme.muted)], width)
    if not table.rows:
        return heading
    entries = _entries(table.rows, me, theme)
    size = max(map(len, entries)) + _GAP
    across = max(1, (width + _GAP) // size)
    if table.players > (most := across * max(2, height - len(heading))):
        own = [x for x, row in zip(entries, table.rows, strict=True) if row.name == me][:1]
        first = entries[:most]
        entries = first if all(x in first for x in own) else first[:-1] + own
        count = cells(f" · {table.players} players", theme.muted)
        heading[0] += count if len(heading[0] + count) <= width else []
    lines = (entries[start : start + across] for start in range(0, len(entries), across))
    return heading + [[c for x in line for c in pad(x, size, theme.text)][:-_GAP] for line in lines]


def _entries(rows: list[m.DailyRow], me: str, theme: Theme) -> list[Row]:
    names = [cells(row.name, theme.accent if row.name == me else theme.bold) for row in rows]
    times = [clock(row.frames, 2) for row in rows]
    digits, name_width, time_width = (
        len(str(rows[-1].rank)),
        *(max(map(len, x)) for x in (names, times)),
    )
    return [
        cells(f"{row.rank:{digits}} ", theme.muted)
        + pad(name, name_width, theme.text)
        + cells(f" {time:>{time_width}}", theme.text)
        for row, name, time in zip(rows, names, times, strict=True)
    ]

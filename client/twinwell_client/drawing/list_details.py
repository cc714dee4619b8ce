"""What stands beside a list, to say more of the row that is chosen."""

from collections.abc import Sequence

from twinwell_engine import WIDTH, Rules
from twinwell_engine.stack import EMPTY
from twinwell_protocol.messages import GlimpsedWell
from twinwell_protocol.replay import Replay
from twinwell_protocol.words import rules_in_words

from ..cells.canvas import Row, cells, pad
from .page import paragraph
from .tables import table
from .theme import Theme
from .well import MINIATURE, lines_of
from .words import duration, mode_label, ordinal, player_label, when

_ROWS = 20
_FIGURES = {
    "0": "█▀█|█ █|▀▀▀",
    "1": "▀█ | █ |▀▀▀",
    "2": "▀▀█|█▀▀|▀▀▀",
    "3": "▀▀█| ▀█|▀▀▀",
    "4": "█ █|▀▀█|  ▀",
    "5": "█▀▀|▀▀█|▀▀▀",
    "6": "█▀▀|█▀█|▀▀▀",
    "7": "▀▀█|  █|  ▀",
    "8": "█▀█|█▀█|▀▀▀",
    "9": "█▀█|▀▀█|▀▀▀",
    ":": "▄|▄| ",
    ".": " | |▀",
    ",": " | |▀",
}
_RESULT_COLUMNS = (("", -4), ("", 11), ("PPS", -5), ("APM", -6), ("Lines", -5))


def result_rows(replay: Replay, theme: Theme, width: int) -> list[Row]:
    rules = rules_in_words(Rules.from_data(replay.header.rules))
    rows = [
        cells(f"{mode_label(replay)} · {duration(replay)}", theme.bold),
        *paragraph(f"{when(replay.played_at)} · {rules}", theme.muted, width),
        [],
    ]
    records = []
    seats = zip(replay.placings, replay.header.players, strict=True)
    for placing, player in sorted(seats, key=lambda seat: seat[0].place):
        stats, frames = placing.stats, placing.frames
        parts = (
            (ordinal(placing.place), theme.good if placing.place == 1 else theme.muted),
            (player_label(player), theme.bold),
            (f"{stats.pieces_per_second(frames):.2f}", theme.text),
            (f"{stats.attack_per_minute(frames):.1f}", theme.text),
            (str(placing.lines), theme.text),
        )
        records.append(parts)
    return rows + table(_RESULT_COLUMNS, records, theme, width).rows


def glimpse_rows(wells: Sequence[GlimpsedWell], theme: Theme, width: int, height: int) -> list[Row]:
    """Side by side: at full size if they all fit so, and else at half."""
    full = len(wells) <= (width // (2 * WIDTH + 3)) * (height // (_ROWS + 3))
    drawn = [_small_well(well, theme, full=full) for well in wells]
    across = max(1, width // len(drawn[0][0])) if drawn else 1
    return [
        [cell for part in parts for cell in part]
        for start in range(0, len(drawn), across)
        for parts in (*zip(*drawn[start : start + across], strict=True), ())
    ]


def _small_well(well: GlimpsedWell, theme: Theme, *, full: bool) -> list[Row]:
    codes = well.cells.ljust(WIDTH * _ROWS, EMPTY)
    rows = [codes[y * WIDTH : (y + 1) * WIDTH] for y in range(_ROWS)]
    lines = lines_of(rows, theme, 1 if full else MINIATURE)
    side, floor = cells("│", theme.frame), cells(f"╰{'─' * len(lines[0])}╯", theme.frame)
    framed = [cells(f" {well.name}", theme.bold), *(side + line + side for line in lines), floor]
    return [pad(row, len(floor) + 1, theme.text) for row in framed]


def best_rows(summary: str, best: str, theme: Theme, width: int) -> list[Row]:
    """The best in large figures, where they fit."""
    rows = paragraph(f"{summary}.", theme.bold, width)
    figures = best.partition(" ")[0]
    lines = [
        " ".join(_FIGURES.get(each, " | | ").split("|")[line] for each in figures)
        for line in range(3)
    ]
    large = [cells(line, theme.warn) for line in lines]
    return [*rows, [], *large] if figures and len(large[0]) <= width else rows


def ranking_rows(names: Sequence[str], total: int, theme: Theme, width: int) -> list[Row]:
    """When all that is known of a round is who came first."""
    rows = [
        cells(f"{number}. ", theme.good if number == 1 else theme.muted) + cells(name, theme.bold)
        for number, name in enumerate(names, 1)
    ]
    if total > len(names):
        rows.append(cells(f"and {total - len(names)} more", theme.muted))
    return rows

"""The pictures of a review: the danger in each well, and a placement on its stack."""

from twinwell_engine import WIDTH
from twinwell_engine.pieces import KINDS, Cell
from twinwell_engine.stack import EMPTY
from twinwell_protocol.counting import counted

from ..bot.view import Placement, View
from ..cells.canvas import Row, Style, cells, fit
from ..review.analysis import Analysis
from ..review.judge import Mistake
from ..review.story import part_of
from ..review.turns import FULL_ROWS
from .charts import chart_rows
from .theme import DEAD, Theme
from .well import well_width
from .words import clock

_WARY_ROWS, _DANGER_ROWS = 11, 16
_TO_GREY = str.maketrans(dict.fromkeys(KINDS, DEAD))


def danger_rows(
    analysis: Analysis, chosen: Mistake | None, theme: Theme, width: int, height: int
) -> list[Row]:
    """A chart for each well over one axis, which marks the turning point and the mistake."""
    replay, courses, fall = analysis.replay, analysis.courses, analysis.fall
    if not courses:
        return []
    frames = replay.placings[analysis.seat].frames
    turning = part_of(fall.start, frames, width) if fall else None
    rows = []
    for course in courses:
        peaks = course.peaks(frames, width)
        bars = [(peak / FULL_ROWS, _alarm(peak, theme)) for peak in peaks]
        chart = chart_rows(bars, max(1, (height - 2) // len(courses) - 1))
        for row in chart:
            if turning is not None and row[turning][0] == " ":
                row[turning] = ("│", theme.accent)
        name = replay.header.players[course.seat].name
        rows += [fit(cells("Danger: ", theme.muted) + cells(name, theme.bold), width), *chart]
    axis = cells("─" * width, theme.frame)[:]
    if chosen:
        axis[part_of(chosen.turn.frame, frames, width)] = ("●", theme.bold)
    if turning is not None:
        axis[turning] = ("▲", theme.accent)
    end = clock(frames)
    scale = cells(clock(0).ljust(width - len(end)) + end, theme.muted)[:]
    if turning is not None:
        label = cells(" turning point ", theme.accent)
        x = max(len(clock(0)), min(turning - len(label) // 2, width - len(end) - len(label)))
        scale[x : x + len(label)] = label
    return [*rows, axis, scale]


def situation_rows(mistake: Mistake, theme: Theme) -> list[Row]:
    """What the player had to go on."""
    view = mistake.turn.view

    def pieces(label: str, kinds: str | None) -> Row:
        letters = [cell for kind in kinds or "" for cell in cells(kind, theme.pieces[kind])]
        return cells(f"{label} ", theme.muted) + letters + cells("  ", theme.text) if kinds else []

    cost = f"Piece {mistake.turn.number}: cost ~{counted(round(mistake.loss), 'line')}"
    waiting = f"{counted(view.garbage, 'line')} of garbage waiting" if view.garbage else ""
    return [
        cells("● ", theme.bold) + cells(cost, theme.text),
        pieces("Had", view.piece.kind) + pieces("Hold", view.held) + pieces("Next", view.previews),
        cells(waiting, theme.warn),
    ]


def comparison(
    mistake: Mistake, player: str, theme: Theme, height: int, scale: int
) -> tuple[list[Row], list[Row]]:
    """The stack with what was played, and with what was better, each `height` lines at most."""
    view, played, marks = mistake.turn.view, mistake.turn.played, mistake.reason.cells
    count = min(FULL_ROWS + 2, (height - 2) // scale)

    def side(title: str, style: Style, placement: Placement, marked: tuple[Cell, ...]) -> list[Row]:
        # Both show the same rows, unless that would leave out what one of them is about.
        top = max(mistake.turn.top, *(y + 1 for _, y in played.cells + mistake.better.cells))
        own = [y for _, y in placement.cells]
        bottom = max(0, max(own) + 1 - count, min(top - count, *own, *(y for _, y in marked)))
        held = "" if placement.kind == view.piece.kind else " (hold)"
        name = fit(cells(title, style), well_width(scale) - 2 - len(held))
        heading = cells(" ", theme.text) + name + cells(held, theme.muted)
        return [
            heading,
            *_well(view, placement, marked, range(bottom, bottom + count), theme, scale),
        ]

    return (
        side(f"{player} played", theme.bad, played, marks),
        side("Better", theme.good, mistake.better, ()),
    )


def _well(
    view: View,
    placement: Placement,
    marked: tuple[Cell, ...],
    shown: range,
    theme: Theme,
    scale: int,
) -> list[Row]:
    """Only the piece has colour. An arrow points at each row that it clears."""
    rows = []
    for y in reversed(shown):
        stack = view.rows[y] if y < len(view.rows) else EMPTY * WIDTH
        codes = [
            placement.kind if (x, y) in placement.cells else kind.translate(_TO_GREY)
            for x, kind in enumerate(stack)
        ]
        waiting = y - shown.start < view.garbage
        left = cells("▌", theme.warn) if waiting else cells("│", theme.frame)
        right = cells("│", theme.frame) if EMPTY in codes else cells("◄", theme.good)
        for line in range(scale):
            blocks = (
                cells("××" * scale, theme.bad)
                if (x, y) in marked
                else theme.block(code, scale, line)
                for x, code in enumerate(codes)
            )
            rows.append(left + [cell for block in blocks for cell in block] + right)
    below = f" {counted(shown.start, 'row')} below " if shown.start else ""
    floor = f"╰{below.center(well_width(scale) - 2, '─')}╯"
    return [*rows, cells(floor, theme.muted if below else theme.frame)]


def _alarm(danger: int, theme: Theme) -> Style:
    return (
        theme.bad if danger >= _DANGER_ROWS else theme.warn if danger >= _WARY_ROWS else theme.good
    )

"""The main well's panel in a snug layout. Whatever its columns cannot hold goes by the name."""

from collections.abc import Sequence
from itertools import zip_longest

from ..cells.canvas import Canvas, Row, cells, pad, wrap
from .call_outs import call_out_line, call_out_rows
from .guide import packed_guide
from .layout import Columns, Layout
from .page import Area
from .panel import Figure, Panel, draw_frame, figure_rows, hold_rows, name_line
from .skins import skin_of
from .snug_layout import piece_pitch
from .theme import Theme
from .well import MINIATURE, piece_rows, well_width

_ROOMY_NOTES = 12  # rows; with fewer, the clock stands by the name and only one key is told
_SLIM_NOTES = 8  # columns; fewer take no call-outs


def draw_snug(
    canvas: Canvas,
    layout: Layout,
    panel: Panel,
    theme: Theme,
    guide: Sequence[Row],
    labels: Sequence[str],
) -> None:
    """`labels` are such as the clock, the least important first."""
    assert layout.columns
    pieces, hold, queue, notes, keys = layout.columns
    scale = pieces if hold.width >= 8 * pieces else MINIATURE
    canvas.block(
        hold.x + (hold.width - int(8 * scale)) // 2, hold.y, hold_rows(panel, theme, scale)
    )
    canvas.block(queue.x, queue.y, _queue_rows(panel, theme, layout.columns))
    _draw_centred(canvas, keys, packed_guide(guide, theme, keys.width, keys.height))

    roomy = notes.height >= _ROOMY_NOTES
    figures = [*((label, "") for label in labels if roomy), *panel.figures]
    long = [name for name, value in figures if max(map(len, name.split())) > notes.width > 0]
    words = [word for word in (*(() if roomy else labels), *long, panel.badge) if word]
    badge = _badge(words, len(panel.name), well_width(layout.scale) - 2)
    draw_frame(canvas, layout.well_x, layout.y, panel._replace(badge=badge), theme, layout.scale)

    rows = [] if keys.height else _last_keys(guide, theme, notes, 2 if roomy else 1)
    figures = [figure for figure in figures if figure[0] not in long]
    rows = _figures(figures, theme, notes.width, notes.height - len(rows)) + rows
    _draw_centred(canvas, notes._replace(y=notes.bottom - len(rows)), rows)
    _draw_call_out(canvas, layout, panel, theme, notes._replace(height=notes.height - len(rows)))


def _badge(words: list[str], name_width: int, width: int) -> str:
    """The last of the words that fit. Up to two may shorten the name."""
    while len(" ".join(words)) + (name_width + 1 if len(words) > 2 else 0) > width:
        words = words[1:]
    return " ".join(words)


def _queue_rows(panel: Panel, theme: Theme, columns: Columns) -> list[Row]:
    """Where rows are short, the later pieces are miniatures."""
    rules, skin, area, scale = panel.rules, skin_of(panel.rules), columns.queue, columns.pieces
    kinds, pitch = panel.previews[: skin.most_previews], piece_pitch(scale)
    small = [piece_rows(rules.shapes, skin, kind, theme, MINIATURE) for kind in kinds]
    rows = [cells("NEXT".center(int(8 * scale)), theme.muted)] if kinds else []
    if scale == MINIATURE:
        return (rows + _side_by_side(small, theme, area.width))[: area.height]
    for number, kind in enumerate(kinds):
        later = sum(len(lines) + 1 for lines in small[number + 1 :])
        if number and len(rows) + pitch + later > area.height:
            margin = cells(" " * (area.width // 2 - 2), theme.text)
            rows += [*(margin + line for line in small[number]), []]
        else:
            lines = piece_rows(rules.shapes, skin, kind, theme, scale)
            rows += lines + [[]] * max(1, pitch - len(lines))
    return rows[: area.height]


def _side_by_side(pieces: Sequence[list[Row]], theme: Theme, width: int) -> list[Row]:
    shelves: list[list[Row]] = []
    for lines in pieces:
        used = max(map(len, shelves[-1])) + 1 if shelves else width
        if used + len(lines[0]) > width:
            shelves.append(lines)
        else:
            pairs = zip_longest(shelves[-1], lines, fillvalue=Row())
            shelves[-1] = [pad(left, used, theme.text) + right for left, right in pairs]
    return [row for shelf in shelves for row in (*shelf, [])]


def _figures(figures: Sequence[Figure], theme: Theme, width: int, height: int) -> list[Row]:
    """The first that fit. In a slim column each value stands under its label."""
    rows: list[Row] = []
    for label, value in figures if width else ():
        if not value:
            lines = wrap(cells(label, theme.bold), width)
        elif width > max(_SLIM_NOTES, len(label) + len(value)):
            lines = figure_rows([(label, value)], theme, width)
        else:
            lines = [cells(label, theme.muted), cells(value, theme.text)]
        if len(rows) + len(lines) <= height:
            rows += lines
    return rows


def _last_keys(guide: Sequence[Row], theme: Theme, area: Area, count: int) -> list[Row]:
    """The way out and the help come last in a guide."""
    hints = [
        row for each in guide[-count:] for row in packed_guide([each], theme, 0, 1) if area.height
    ]
    rows = [line for hint in hints for line in wrap(hint, area.width)]
    return [[], *rows] if rows and count > 1 else rows


def _draw_call_out(canvas: Canvas, layout: Layout, panel: Panel, theme: Theme, area: Area) -> None:
    if not (call := panel.call_out):
        return
    widest = max([_SLIM_NOTES, *(len(words) for words, _ in call.lines)])
    if widest <= area.width and len(call.lines) < area.height:
        _draw_centred(canvas, area, call_out_rows(call, theme, area.width, area.height))
        return
    line, width = call_out_line(call, theme, canvas.width), well_width(layout.scale)
    x, width = (layout.well_x, width) if len(line) <= width else (0, canvas.width)
    y = name_line(canvas, layout.y, panel.rules, layout.scale)
    canvas.text(x, y, " " * width, theme.text)
    canvas.centre(y, line, x, width)


def _draw_centred(canvas: Canvas, area: Area, rows: Sequence[Row]) -> None:
    for y, row in enumerate(rows, area.y):
        canvas.centre(y, row, area.x, area.width)

"""A well with what stands round it: the name, hold, previews, call-outs and figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinwell_engine import FPS, Rules
from twinwell_engine.pieces import Cell
from twinwell_protocol.track import Track

from ..cells.canvas import Canvas, Row, cells, fit, pad
from ..cells.scene import Part, part
from .call_outs import call_out_rows
from .effects import CallOut, Effects
from .layout import SLIM_COLUMN, Layout, aside_width, rival_size, side_width
from .skins import skin_of
from .theme import Theme
from .well import (
    MINIATURE,
    Edges,
    draw_edges,
    edges_of,
    inside,
    overhang,
    piece_rows,
    reaches_name,
    well_height,
    well_width,
)
from .words import clock

_FEWEST_CALL_OUT_ROWS = 4
_COLUMNS_BESIDE_SPAWN = 3

Figure = tuple[str, str]  # a label and its value


@dataclass
class WellView:
    """A well, and what its screen has to say about it."""

    track: Track
    effects: Effects
    name: str
    badge: str = ""  # beside the name: wins, team, handicap
    seat: int = 0
    target: bool = False
    attacker: bool = False
    friend: bool = False
    figures: Sequence[Figure] = ()
    banner: Sequence[Row] = ()  # across the middle of the well
    marks: Sequence[Cell] = ()  # outlined, as the place for a piece
    most_previews: int = 99


class Panel(NamedTuple):
    """What stands round a well at one moment."""

    rules: Rules
    edges: Edges
    name: Row
    badge: str
    banner: Sequence[Row]
    held: str | None
    can_hold: bool
    previews: str
    call_out: CallOut | None
    figures: Sequence[Figure]


def versus_figures(track: Track) -> list[Figure]:
    well, stats = track.well, track.stats
    # Whole seconds keep the figures from flickering, and from costing bytes on every frame.
    frames = well.frame if well.ended else well.frame - well.frame % FPS
    rates = [
        ("PPS", f"{stats.pieces_per_second(frames):.2f}"),
        ("APM", f"{stats.attack_per_minute(frames):.1f}"),
        ("VS", f"{stats.vs_score(frames):.1f}"),
    ]
    return [*original_figures(track), *rates]


def original_figures(track: Track) -> list[Figure]:
    """The panels of the two programs that `retro` and `classic` come from."""
    well = track.well
    if not (labels := skin_of(well.rules).figures):
        return []
    values = {"TIME": clock(well.frame), "LEVEL": str(well.level), "LINE": str(well.lines)}
    return [
        (label, values[label]) if label in values else (f"{label}{well.lines}", "")
        for label in labels
    ]


def main_panel(
    layout: Layout, view: WellView, theme: Theme, aside: Sequence[Row], reach: int = 0
) -> Part:
    """Hold and `aside` on the left, previews on the right. Call-outs may `reach` further left."""
    return part(_draw_main, layout, panel_of(view, theme, flashes=True), theme, aside, reach)


def side_panel(
    x: int, y: int, view: WellView, theme: Theme, scale: float, column: int | None = None
) -> tuple[Part, Part]:
    """A rival's well, with everything in one column on the right. That may be slim, or 0 wide.

    A panel that stands by itself is given no `column`, and is the only kind here that flashes.
    """
    well, panel = view.track.well, panel_of(view, theme, flashes=column is None)
    if scale == MINIATURE:
        return inside(x, y + 1, well, theme, scale), part(_draw_miniature, x, y, panel, theme)
    return (
        inside(x + 1, y + 1, well, theme, scale, view.effects if column is None else None),
        part(_draw_side, x + 1, y, panel, theme, scale, column),
    )


def panel_of(view: WellView, theme: Theme, *, flashes: bool) -> Panel:
    well = view.track.well
    calls_out = theme.effects and well.rules.attack != "lines"  # the originals knew no combos
    return Panel(
        well.rules,
        edges_of(well, theme, view.effects if flashes else None),
        _name(view, theme),
        view.badge,
        view.banner,
        well.held,
        well.can_hold,
        well.previews[: view.most_previews],
        view.effects.call_out if calls_out else None,
        view.figures,
    )


def _draw_main(
    canvas: Canvas, layout: Layout, panel: Panel, theme: Theme, aside: Sequence[Row], reach: int
) -> None:
    x, y, scale, width = layout.x, layout.y, layout.scale, aside_width(layout.scale)
    canvas.block(x + width - side_width(scale) + 1, y + 1, hold_rows(panel, theme, scale))
    bottom = min(y + well_height(scale) + 2, canvas.height)
    canvas.block(x, bottom - len(aside), [fit(row, width - overhang(scale)) for row in aside])
    top = y + 3 + int(2 * scale)
    end = min(bottom - len(aside), y + well_height(scale) // 2 + 1)
    room = (reach or width) - 1 - overhang(scale), max(end - top, _FEWEST_CALL_OUT_ROWS)
    for line, row in enumerate(_call_outs(panel, theme, *room), top):
        canvas.put(x + width - 1 - overhang(scale) - len(row), line, row)
    right = draw_frame(canvas, x + width, y, panel, theme, scale) + 1
    canvas.block(right, y + 1, _previews(panel, theme, scale, len(panel.previews)))
    figures = figure_rows(panel.figures, theme, max(8 if layout.places else 9, int(8 * scale)))
    canvas.block(right, bottom - len(figures), figures)


def _draw_side(
    canvas: Canvas, x: int, y: int, panel: Panel, theme: Theme, scale: float, column: int | None
) -> None:
    bottom = min(y + well_height(scale) + 2, canvas.height)
    right = draw_frame(canvas, x, y, panel, theme, scale)
    if column == 0:
        return
    if column == SLIM_COLUMN:
        scale, most = MINIATURE, 3
        lower = [
            cells(text[:SLIM_COLUMN].rstrip(".").rjust(SLIM_COLUMN), style)
            for figure in panel.figures[-4:]
            for text, style in zip(figure, (theme.muted, theme.text), strict=True)
        ]
    else:
        right, most, width = right + 1, 2 + int(scale), side_width(scale) - 1
        figures = figure_rows(panel.figures, theme, width - 1)
        lower = [*_call_outs(panel, theme, width, int(7 * scale) - 3), [], *figures]
    if hold := hold_rows(panel, theme, scale):
        hold += [[]] * (2 + int(2 * scale) - len(hold))
    canvas.block(right, y + 1, hold + _previews(panel, theme, scale, most))
    canvas.block(right, bottom - len(lower), lower)


def _draw_miniature(canvas: Canvas, x: int, y: int, panel: Panel, theme: Theme) -> None:
    width, height = rival_size(MINIATURE, 0)
    canvas.put(x + 1, y, fit(panel.name, width - 1))
    draw_edges(canvas, x, y + 1, panel.edges, theme, MINIATURE)
    badge = fit(cells(panel.badge, theme.muted), width - 1)
    canvas.put(x + width - len(badge), y + height - 1, badge)
    if panel.banner:
        canvas.centre(y + height // 2, panel.banner[0], x + 1, width - 1)


def draw_frame(canvas: Canvas, x: int, y: int, panel: Panel, theme: Theme, scale: float) -> int:
    """With the name and the banner. Returns the column to its right."""
    width = well_width(scale)
    draw_edges(canvas, x, y + 1, panel.edges, theme, scale)
    _draw_name(canvas, x + 1, y, panel, theme, scale)
    if panel.banner:
        top = y + (well_height(scale) - len(panel.banner)) // 2
        for line, row in enumerate([[], *panel.banner, []], top):
            canvas.text(x + 1, line, " " * (width - 2), theme.text)
            canvas.centre(line, row, x + 1, width - 2)
    return x + width


def name_line(canvas: Canvas, y: int, rules: Rules, scale: float) -> int:
    """Above the well at `y`; or on its floor, if new pieces need that line and the floor shows."""
    floor = y + 1 + well_height(scale)
    return floor if reaches_name(rules, scale) and floor < canvas.height else y


def _draw_name(canvas: Canvas, x: int, y: int, panel: Panel, theme: Theme, scale: float) -> None:
    width, line = well_width(scale) - 2, name_line(canvas, y, panel.rules, scale)
    badge = cells(panel.badge, theme.warn)
    room = width - (len(badge) + 1 if badge else 0)
    if not reaches_name(panel.rules, scale):
        canvas.put(x, y, pad(panel.name, room, theme.text))
        canvas.put(x + width - len(badge), y, badge)
    elif line == y:  # with no floor, they keep to either side of where a piece starts
        side = int(2 * _COLUMNS_BESIDE_SPAWN * scale)
        canvas.block(x, y, [fit(panel.name, side)], only_on=theme.vacant)
        badge = fit(badge, side)
        canvas.block(x + width - len(badge), y, [badge], only_on=theme.vacant)
    else:
        gap, name = cells(" ", theme.frame), fit(panel.name, room)
        canvas.put(x, line, name + gap if 0 < len(name) < width else name)
        canvas.put(x + room, line, gap + badge if badge else [])


def _name(view: WellView, theme: Theme) -> Row:
    style = theme.accent if view.target else theme.good if view.friend else theme.bold
    row = cells(view.name, theme.muted if view.track.well.ended else style)
    if view.attacker:
        row = cells("!", theme.bad) + row
    if view.friend:
        row = cells("+", style) + row
    return cells("►", style) + row if view.target else row


def hold_rows(panel: Panel, theme: Theme, scale: float) -> list[Row]:
    rules, spent = panel.rules, not panel.can_hold
    rows = [cells("HOLD".center(int(8 * scale)), theme.muted)] if rules.hold else []
    if rules.hold and panel.held:
        rows += piece_rows(rules.shapes, skin_of(rules), panel.held, theme, scale, spent)
    return rows


def _previews(panel: Panel, theme: Theme, scale: float, most: int) -> list[Row]:
    rules, skin, gap = panel.rules, skin_of(panel.rules), max(1, int(scale))
    rows = [cells("NEXT".center(int(8 * scale)), theme.muted)] if rules.previews else []
    for kind in panel.previews[: min(most, skin.most_previews)]:
        piece = piece_rows(rules.shapes, skin, kind, theme, scale)
        rows += piece + [[]] * max(gap, int(2 * scale) + gap - len(piece))
    return rows


def _call_outs(panel: Panel, theme: Theme, width: int, height: int) -> list[Row]:
    return call_out_rows(panel.call_out, theme, width, height) if panel.call_out else []


def figure_rows(figures: Sequence[Figure], theme: Theme, least_width: int) -> list[Row]:
    width = max([least_width, *(len(label) + 1 + len(text) for label, text in figures if text)])
    return [
        cells(label, theme.muted if value else theme.bold)
        + cells(value.rjust(width - len(label)), theme.text)
        for label, value in figures
    ]

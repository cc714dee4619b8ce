"""A well with what stands round it: the name, hold, previews, call-outs and figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from twinwell_engine import FPS, Well
from twinwell_engine.pieces import Cell
from twinwell_protocol.track import Track

from ..cells.canvas import Canvas, Row, cells, fit, pad
from .call_outs import call_out_rows
from .effects import Effects
from .skins import skin_of
from .theme import Theme
from .well import MINIATURE, DrawnWell, piece_rows, well_height, well_width
from .words import clock

ASIDE_WIDTH = 14
SLIM_COLUMN = 4  # beside a rival: pieces in miniature, and each figure under its label
_FEWEST_CALL_OUT_ROWS = 4

Figure = tuple[str, str]  # a label and its value


@dataclass(slots=True)
class WellView:
    track: Track
    effects: Effects
    name: str
    badge: str = ""  # beside the name: wins, team, handicap
    target: bool = False
    attacker: bool = False
    friend: bool = False
    figures: Sequence[Figure] = ()
    banner: Sequence[Row] = field(default_factory=tuple)  # across the middle of the well
    marks: Sequence[Cell] = ()  # outlined, as the place for a piece
    most_previews: int = 99
    drawn: DrawnWell | None = None  # set by drawing it, unless a banner covers it
    placed: DrawnWell | None = None  # set by drawing it


def side_width(scale: float) -> int:
    return int(8 * scale) + 2


def aside_width(scale: float) -> int:
    return max(ASIDE_WIDTH + (scale > 1), side_width(scale))


def panel_size(scale: float, *, with_aside: bool) -> tuple[int, int]:
    width = well_width(scale) + side_width(scale) + (aside_width(scale) if with_aside else 1)
    return width, well_height(scale) + 2


def rival_size(scale: float, column: int) -> tuple[int, int]:
    """With its name above, and its floor or badge below."""
    return (scale != MINIATURE) + well_width(scale) + column, well_height(scale) + 2


def versus_figures(track: Track) -> list[Figure]:
    well, stats = track.well, track.stats
    # Whole seconds keep the figures from flickering, and from costing bytes on every frame.
    frames = well.frame if well.ended else well.frame - well.frame % FPS
    rates = [
        ("PPS", f"{stats.pieces_per_second(frames):.2f}"),
        ("APM", f"{stats.attack_per_minute(frames):.1f}"),
    ]
    return [*original_figures(track), *rates]


def original_figures(track: Track) -> list[Figure]:
    """The panels of the two programs that `retro` and `classic` come from."""
    well = track.well
    values = {"TIME": clock(well.frame), "LEVEL": str(well.level), "LINE": str(well.lines)}
    return [
        (label, values[label]) if label in values else (f"{label}{well.lines}", "")
        for label in skin_of(well.rules).figures
    ]


def draw_main_panel(
    canvas: Canvas,
    x: int,
    y: int,
    view: WellView,
    theme: Theme,
    scale: float,
    aside: Sequence[Row],
    reach: int = 0,
    *,
    close_rival: bool = False,
) -> None:
    """Hold and `aside` on the left, previews on the right. Call-outs may `reach` further left."""
    well, width = view.track.well, aside_width(scale)
    left = x + width - side_width(scale) + 1
    canvas.block(left, y + 1, _hold(well, theme, scale))
    bottom = min(y + well_height(scale) + 2, canvas.height)
    canvas.block(x, bottom - len(aside), [fit(row, width - (scale > 1)) for row in aside])
    top = y + 3 + int(2 * scale)
    end = min(bottom - len(aside), y + well_height(scale) // 2 + 1)
    room = (reach or width) - 1 - (scale > 1), max(end - top, _FEWEST_CALL_OUT_ROWS)
    for line, row in enumerate(_call_outs(view, theme, *room), top):
        canvas.put(x + width - 1 - (scale > 1) - len(row), line, row)
    right = draw_well(canvas, x + width, y, view, theme, scale, flashes=True) + 1
    canvas.block(right, y + 1, _previews(well, theme, scale, view.most_previews))
    figures = _figures(view, theme, max(9 - close_rival, int(8 * scale)))
    canvas.block(right, bottom - len(figures), figures)


def draw_side_panel(
    canvas: Canvas,
    x: int,
    y: int,
    view: WellView,
    theme: Theme,
    scale: float,
    column: int | None = None,
) -> None:
    """A rival's: everything in one column on the right, which may be slim or have no width.

    A panel that stands by itself is given no `column`, and is the only kind here that flashes.
    """
    well, bottom = view.track.well, min(y + well_height(scale) + 2, canvas.height)
    right = draw_well(canvas, x + 1, y, view, theme, scale, flashes=column is None)
    if column == 0:
        return
    if column == SLIM_COLUMN:
        scale, most = MINIATURE, 3
        lower = [
            cells(text[:SLIM_COLUMN].rstrip(".").rjust(SLIM_COLUMN), style)
            for figure in view.figures[-4:]
            for text, style in zip(figure, (theme.muted, theme.text), strict=True)
        ]
    else:
        right, most, width = right + 1, 2 + int(scale), side_width(scale) - 1
        figures = _figures(view, theme, width - 1)
        lower = [*_call_outs(view, theme, width, int(7 * scale) - 3), [], *figures]
    hold = _hold(well, theme, scale)
    hold += [[]] * (2 + int(2 * scale) - len(hold)) if hold else []
    canvas.block(right, y + 1, hold + _previews(well, theme, scale, most))
    canvas.block(right, bottom - len(lower), lower)


def draw_miniature(canvas: Canvas, x: int, y: int, view: WellView, theme: Theme) -> None:
    width, height = rival_size(MINIATURE, 0)
    canvas.put(x + 1, y, fit(_name(view, theme), width - 1))
    view.placed = DrawnWell(canvas, x, y + 1, view.track.well, theme, MINIATURE, None)
    view.drawn = None if view.banner else view.placed
    badge = fit(cells(view.badge, theme.muted), width - 1)
    canvas.put(x + width - len(badge), y + height - 1, badge)
    if view.banner:
        canvas.centre(y + height // 2, view.banner[0], x + 1, width - 1)


def draw_well(
    canvas: Canvas, x: int, y: int, view: WellView, theme: Theme, scale: float, *, flashes: bool
) -> int:
    """The name, the well and its banner. Returns the column to its right."""
    width = well_width(scale)
    badge = cells(view.badge, theme.warn)
    room = width - 2 - (len(badge) + 1 if badge else 0)
    canvas.put(x + 1, y, pad(_name(view, theme), room, theme.text))
    canvas.put(x + width - 1 - len(badge), y, badge)
    effects = view.effects if flashes else None
    view.placed = DrawnWell(canvas, x, y + 1, view.track.well, theme, scale, effects, view.marks)
    view.drawn = None if view.banner else view.placed
    if view.banner:
        top = y + (well_height(scale) - len(view.banner)) // 2
        for line, row in enumerate([[], *view.banner, []], top):
            canvas.text(x + 1, line, " " * (width - 2), theme.text)
            canvas.centre(line, row, x + 1, width - 2)
    return x + width


def _name(view: WellView, theme: Theme) -> Row:
    style = theme.accent if view.target else theme.good if view.friend else theme.bold
    marks = cells("►" * view.target + "+" * view.friend, style) + cells(
        "!" * view.attacker, theme.bad
    )
    return marks + cells(view.name, theme.muted if view.track.well.ended else style)


def _hold(well: Well, theme: Theme, scale: float) -> list[Row]:
    if not well.rules.hold:
        return []
    spent = not well.can_hold
    held = (
        piece_rows(well.rules.shapes, skin_of(well.rules), well.held, theme, scale, spent)
        if well.held
        else []
    )
    return [cells("HOLD".center(int(8 * scale)), theme.muted), *held]


def _previews(well: Well, theme: Theme, scale: float, most: int) -> list[Row]:
    if not well.rules.previews:
        return []
    rows = [cells("NEXT".center(int(8 * scale)), theme.muted)]
    gap = max(1, int(scale))
    for kind in well.previews[: min(most, skin_of(well.rules).most_previews)]:
        piece = piece_rows(well.rules.shapes, skin_of(well.rules), kind, theme, scale)
        rows += piece + [[]] * max(gap, int(2 * scale) + gap - len(piece))
    return rows


def _call_outs(view: WellView, theme: Theme, width: int, height: int) -> list[Row]:
    # The originals knew no combos.
    if not theme.effects or not view.effects.call_out or view.track.well.rules.attack == "lines":
        return []
    return call_out_rows(view.effects.call_out, theme, width, height)


def _figures(view: WellView, theme: Theme, least_width: int) -> list[Row]:
    width = max(
        [least_width, *(len(label) + 1 + len(text) for label, text in view.figures if text)]
    )
    return [
        cells(label, theme.muted if value else theme.bold)
        + cells(value.rjust(width - len(label)), theme.text)
        for label, value in view.figures
    ]

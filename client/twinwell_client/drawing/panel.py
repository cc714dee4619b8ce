"""A well with what stands round it: the name, hold, previews, call-outs and figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from twinwell_engine import FPS, Well
from twinwell_protocol.track import Track

from ..terminal.canvas import Canvas, Row, cells, fit, pad
from .effects import Effects
from .theme import Theme
from .well import ROWS, DrawnWell, miniature_rows, piece_rows, well_width
from .words import clock

ASIDE_WIDTH = 14
MINIATURE_SIZE = (11, 12)  # the name, ten lines of well, and the badge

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
    drawn: DrawnWell | None = None  # set by drawing it, unless a banner covers it


def side_width(scale: int) -> int:
    return 8 * scale + 2


def aside_width(scale: int) -> int:
    return max(ASIDE_WIDTH, side_width(scale))


def panel_size(scale: int, *, with_aside: bool) -> tuple[int, int]:
    width = well_width(scale) + side_width(scale) + (aside_width(scale) if with_aside else 1)
    return width, ROWS * scale + 2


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
    if well.rules.shapes == "retro":
        return [(f"Point={well.lines}", "")]
    if well.rules.shapes == "classic":
        return [("TIME", clock(well.frame)), ("LEVEL", str(well.level)), ("LINE", str(well.lines))]
    return []


def draw_main_panel(
    canvas: Canvas, x: int, y: int, view: WellView, theme: Theme, scale: int, aside: Sequence[Row]
) -> None:
    """Hold and `aside` on the left, previews on the right."""
    well, width = view.track.well, aside_width(scale)
    left = x + width - side_width(scale) + 1
    canvas.block(left, y + 1, _hold(well, theme, scale))
    for line, row in enumerate(_call_outs(view, theme), y + 3 + 2 * scale):
        canvas.put(x + width - 1 - len(row), line, row)
    bottom = min(y + ROWS * scale + 2, canvas.height)
    canvas.block(x, bottom - len(aside), [fit(row, width) for row in aside])
    right = draw_well(canvas, x + width, y, view, theme, scale) + 1
    canvas.block(right, y + 1, _previews(well, theme, scale, well.rules.previews))
    canvas.block(right, bottom - len(view.figures), _figures(view, theme))


def draw_side_panel(
    canvas: Canvas, x: int, y: int, view: WellView, theme: Theme, scale: int
) -> None:
    """A rival's: everything in one column on the right."""
    well = view.track.well
    right = draw_well(canvas, x + 1, y, view, theme, scale) + 1
    hold = _hold(well, theme, scale)
    hold += [[]] * (2 + 2 * scale - len(hold)) if hold else []
    canvas.block(right, y + 1, hold + _previews(well, theme, scale, 2 + scale))
    bottom = min(y + ROWS * scale + 2, canvas.height)
    call_outs = [fit(row, side_width(scale) - 1, "") for row in _call_outs(view, theme)]
    lower = [*call_outs[:4], [], *_figures(view, theme)]
    canvas.block(right, bottom - len(lower), lower)


def draw_miniature(canvas: Canvas, x: int, y: int, view: WellView, theme: Theme) -> None:
    width, height = MINIATURE_SIZE
    canvas.put(x + 1, y, fit(_name(view, theme), width - 1))
    canvas.block(x, y + 1, miniature_rows(view.track.well, theme))
    canvas.text(x + width - len(view.badge), y + height - 1, view.badge, theme.muted)
    if view.banner:
        canvas.centre(y + height // 2, view.banner[0], x + 1, width - 1)


def draw_well(canvas: Canvas, x: int, y: int, view: WellView, theme: Theme, scale: int) -> int:
    """The name, the well and its banner. Returns the column to its right."""
    width = well_width(scale)
    badge = cells(view.badge, theme.warn)
    room = width - 2 - (len(badge) + 1 if badge else 0)
    canvas.put(x + 1, y, pad(_name(view, theme), room, theme.text))
    canvas.put(x + width - 1 - len(badge), y, badge)
    drawn = DrawnWell(canvas, x, y + 1, view.track.well, theme, scale, view.effects)
    view.drawn = None if view.banner else drawn
    if view.banner:
        top = y + (ROWS * scale - len(view.banner)) // 2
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


def _hold(well: Well, theme: Theme, scale: int) -> list[Row]:
    if not well.rules.hold:
        return []
    spent = not well.can_hold
    held = piece_rows(well.rules.shapes, well.held, theme, scale, spent) if well.held else []
    return [cells("HOLD".center(8 * scale), theme.muted), *held]


def _previews(well: Well, theme: Theme, scale: int, most: int) -> list[Row]:
    if not well.rules.previews:
        return []
    rows = [cells("NEXT".center(8 * scale), theme.muted)]
    for kind in well.previews[: most if well.rules.shapes != "classic" else 2]:
        piece = piece_rows(well.rules.shapes, kind, theme, scale)
        rows += piece + [[]] * max(scale, 3 * scale - len(piece))
    return rows


def _call_outs(view: WellView, theme: Theme) -> list[Row]:
    if view.track.well.rules.attack == "lines":
        return []  # the originals knew no combos
    return [cells(words, theme.pieces[kind]) for words, kind in view.effects.call_outs]


def _figures(view: WellView, theme: Theme) -> list[Row]:
    width = max([9, *(len(label) + 1 + len(value) for label, value in view.figures)])
    return [
        cells(label, theme.muted if value else theme.bold)
        + cells(value.rjust(width - len(label)), theme.text)
        for label, value in view.figures
    ]

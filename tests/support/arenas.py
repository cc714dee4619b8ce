"""Wells drawn on a canvas, with no screen round them."""

from twinwell_client.cells.canvas import Canvas
from twinwell_client.drawing.arena import draw_arena
from twinwell_client.drawing.effects import Effects
from twinwell_client.drawing.panel import WellView
from twinwell_client.drawing.theme import Theme
from twinwell_protocol.track import Track

PLAIN = Theme("night", "none")


def view_of(well, name="ada", **marks):
    return WellView(Track(well), Effects(), name, **marks)


def arena(main, others=(), theme=PLAIN, size=(80, 24)):
    canvas = Canvas(*size, theme.text)
    draw_arena(canvas, theme, main, others, [])
    return canvas

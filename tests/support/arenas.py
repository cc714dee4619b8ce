"""Wells as a picture, with no screen round them."""

from twinwell_client.cells.canvas import Window
from twinwell_client.cells.scene import Compositor
from twinwell_client.drawing import arena as drawing
from twinwell_client.drawing.effects import Effects
from twinwell_client.drawing.panel import WellView
from twinwell_client.drawing.theme import Theme
from twinwell_protocol.track import Track

PLAIN = Theme("night", "none")


def view_of(well, name="ada", **marks):
    return WellView(Track(well), Effects(), name, **marks)


def from_nothing(scene, theme=PLAIN, size=(80, 24)):
    return Compositor(Window(*size), theme.text).compose(scene)


def arena_scene(main, others=(), theme=PLAIN, size=(80, 24), shots=None):
    layout = drawing.lay_out(*size, len(others), theme.large)
    yield drawing.main_well(layout, main.track.well, main.effects, theme)
    yield from drawing.arena(layout, theme, main, others, [], shots=shots)


def arena(main, others=(), theme=PLAIN, size=(80, 24), shots=None):
    return from_nothing(arena_scene(main, others, theme, size, shots), theme, size)

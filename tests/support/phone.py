"""A tab with a touch screen, and a stand-in for a gamepad."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

from tests.support.browser import Tab

# What each leaves for a page, upright and sideways, once its browser has drawn its bars.
SIZES = {
    "small phone": ((360, 560), (640, 304)),
    "large phone": ((412, 839), (863, 360)),
    "tablet": ((820, 1106), (1180, 746)),
}
_BUTTONS = """Object.fromEntries([...document.querySelectorAll("button")]
  .filter((each) => each.checkVisibility())
  .map((each) => [each.ariaLabel ?? each.textContent, each.getBoundingClientRect().toJSON()]))"""
GAMEPAD = """
window.pad = null;
navigator.getGamepads = () => [pad, null, null, null];
window.plugIn = () => {
  const buttons = Array.from({ length: 17 }, () => ({ pressed: false }));
  pad = { index: 0, connected: true, mapping: "standard", buttons, axes: [0, 0, 0, 0] };
  queueMicrotask(() => dispatchEvent(new Event("gamepadconnected")));
};
// Resolves once the page has looked again.
window.polled = () => new Promise((resolve) => {
  const { getGamepads } = navigator;
  navigator.getGamepads = () => {
    navigator.getGamepads = getGamepads;
    setTimeout(resolve);
    return getGamepads();
  };
});
"""
_WELL = """
import gc, json
from twinwell_client.ui.shell import Shell
if "shell" not in globals():
    gc.unfreeze()
    [shell] = [each for each in gc.get_objects() if type(each) is Shell]
top, live = shell.stack[-1], shell.context.connection.session.round
track = top.game.track if hasattr(top, "game") else live and live.tracks[live.seat]
piece = track and track.well.frame and track.well.piece
json.dumps(piece and dict(
    left=min(x for x, _ in piece.cells), right=max(x for x, _ in piece.cells),
    low=min(y for _, y in piece.cells), facing=piece.shape.orientation,
    placed=track.stats.pieces, held=track.well.held,
))"""
# A phone has a GPU, and so draws with WebGL. This passes software off as one.
WEBGL_FLAG = "--enable-unsafe-swiftshader"
A_GPU = """
const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false });
};
const { getExtension } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.getExtension = function (name) {
  return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
};
"""
A, B, UP, LEFT, RIGHT = 0, 1, 12, 14, 15


def piece(tab):
    """The falling piece of the well that the tab steers, once there is one."""
    script = f"twinwell.python.runPython({json.dumps(_WELL)})"
    return SimpleNamespace(**tab.wait_until(lambda: json.loads(tab.run(script)), "a piece"))


def set_pad(tab, button, *, down):
    tab.run(f"pad.buttons[{button}].pressed = {json.dumps(down)}; polled()")


def press_pad(tab, *buttons):
    for button in buttons:
        set_pad(tab, button, down=True)
        set_pad(tab, button, down=False)


class Phone(Tab):
    def __init__(self, browser, link, *, size=SIZES["large phone"][0], **options):
        self._fingers = {}
        super().__init__(browser, link, size=size, **options)

    def resize(self, width, height, zoom=2):
        size = {"width": width, "height": height, "deviceScaleFactor": zoom}
        self.call("Emulation.setDeviceMetricsOverride", mobile=True, **size)
        self.call("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=5)

    @property
    def buttons(self):
        """Those in sight, as boxes by name."""
        return self.run(_BUTTONS)

    @property
    def cells_box(self):
        return self.run("document.querySelector('.xterm-screen').getBoundingClientRect().toJSON()")

    @property
    def grid(self):
        return tuple(self.run("[twinwell.terminal.cols, twinwell.terminal.rows]"))

    def button(self, name):
        """Its middle, once it is there."""
        box = self.wait_until(lambda: self.buttons.get(name), f"the button {name}")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def words(self, text):
        """Where they start on the screen."""
        self.wait_for(text)
        lines, box, (columns, rows) = self.text.split("\n"), self.cells_box, self.grid
        y, x = next((y, line.index(text)) for y, line in enumerate(lines) if text in line)
        across, down = (x + 0.5) / columns, (y + 0.5) / rows
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def touch(self, place, finger=0, **when):
        """Put that finger down, or move it if it is down. A place is a point or a button's name."""
        x, y = self.button(place) if isinstance(place, str) else place
        kind = "touchMove" if finger in self._fingers else "touchStart"
        self._fingers[finger] = {"x": x, "y": y, "id": finger}
        points = list(self._fingers.values())
        self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points, **when)

    def lift(self, finger=0, **when):
        points = [self._fingers.pop(finger)]
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=points, **when)

    def cancel_touches(self):
        self._fingers.clear()
        self.call("Input.dispatchTouchEvent", type="touchCancel", touchPoints=[])

    @contextmanager
    def holding(self, place, finger=0):
        self.touch(place, finger)
        yield
        self.lift(finger)

    def tap(self, *places):
        for place in places:
            self.tap_with(0, place)

    def tap_with(self, finger, place):
        self.touch(place, finger)
        self.lift(finger)

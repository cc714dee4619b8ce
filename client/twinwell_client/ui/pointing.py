"""What the mouse and a finger do on a screen."""

from ..cells.keys import Gesture, Mouse
from ..drawing.clickable import HintTarget, ShareTarget
from .display import Display
from .help import Help
from .intents import Intents
from .screen import Push, Screen

# Which way the view goes, across and down, when the content follows a finger.
_SWIPES = {
    Gesture.SWIPE_UP: (0, 1),
    Gesture.SWIPE_DOWN: (0, -1),
    Gesture.SWIPE_LEFT: (1, 0),
    Gesture.SWIPE_RIGHT: (-1, 0),
}


def point(mouse: Mouse, screen: Screen, display: Display) -> Intents:
    if mouse.gesture in _SWIPES:
        (across, down), rows = _SWIPES[mouse.gesture], display.theme.finger_rows
        screen.drag(2 * rows * across, rows * down, mouse.y)  # a cell is half as wide as high
        return None
    if mouse.gesture is Gesture.WHEEL_UP:
        return screen.press("wheel_up", "up")
    if mouse.gesture is Gesture.WHEEL_DOWN:
        return screen.press("wheel_down", "down")
    target = display.target_at(screen, mouse.x, mouse.y)
    if mouse.gesture is not Gesture.CLICK and not isinstance(target, ShareTarget):
        return None
    if target == HintTarget("?", "help", "?"):
        return Push(Help(screen.context, screen))
    return screen.click(target)

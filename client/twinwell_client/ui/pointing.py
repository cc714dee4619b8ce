"""What the mouse and a finger do on a screen."""

from ..cells.keys import Gesture, Mouse
from ..drawing.clickable import HintTarget, ShareTarget
from .display import Display
from .help import Help
from .intents import Intents
from .screen import Push, Screen


def point(mouse: Mouse, screen: Screen, display: Display) -> Intents:
    if mouse.gesture in (Gesture.WHEEL_UP, Gesture.SWIPE_DOWN):
        return screen.press("wheel_up", "up")
    if mouse.gesture in (Gesture.WHEEL_DOWN, Gesture.SWIPE_UP):
        return screen.press("wheel_down", "down")
    target = display.target_at(screen, mouse.x, mouse.y)
    if mouse.gesture is not Gesture.CLICK and not isinstance(target, ShareTarget):
        return None
    if target == HintTarget("?", "help", "?"):
        return Push(Help(screen.context, screen))
    return screen.click(target)

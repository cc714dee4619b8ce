"""The mouse, as xterm's SGR reports and the Windows console tell of it."""

from ..cells.keys import Gesture, Mouse

# Presses and drags. While these are on, the wheel sends no arrow keys.
ON, OFF = "\x1b[?1002h\x1b[?1006h", "\x1b[?1002l\x1b[?1006l"
_GESTURES = {0: Gesture.CLICK, 32: Gesture.DRAG, 64: Gesture.WHEEL_UP, 65: Gesture.WHEEL_DOWN}
_MODIFIER_BITS = 4 | 8 | 16
_LEFT_BUTTON, _MOVED, _WHEELED = 1, 1, 4  # on Windows


def mouse_report(parameters: str, final: str) -> Mouse | None:
    """`< button ; column ; row`, ending in M for a press and m for a release."""
    button, column, row = map(int, parameters.removeprefix("<").split(";"))
    gesture = _GESTURES.get(button & ~_MODIFIER_BITS)
    return Mouse(gesture, column - 1, row - 1) if gesture and final == "M" else None


def console_gesture(buttons: int, what: int) -> Gesture | None:
    if what == _WHEELED:
        return Gesture.WHEEL_UP if buttons > 0 else Gesture.WHEEL_DOWN
    if buttons & _LEFT_BUTTON:
        return Gesture.DRAG if what == _MOVED else Gesture.CLICK
    return None

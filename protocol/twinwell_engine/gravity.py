"""How fast pieces fall, and the level that goes with it."""

from math import isqrt

from .units import FPS

_VERSUS_ROW = 10_000  # versus speeds are in ten-thousandths of a row a frame
_VERSUS_START = 200
# The second from which the speed rises, and by how much each second.
_RISES = {"versus": (60, 25), "league": (120, 35), "steady": (0, 0)}

# The guideline curve, (0.8 - 0.007 n) ** n seconds a row at level n + 1, in microseconds.
_MARATHON_MICROSECONDS = tuple((800 - 7 * n) ** n * 10**6 // 1000**n for n in range(20))


def level(gravity: str, lines: int) -> int:
    match gravity:
        case "marathon":
            return 1 + lines // 10
        case "retro":
            return 1 + (lines + 1) // 10
        case "classic" if lines:
            return isqrt(lines + 10)
    return 1


def fall_interval_ms(gravity: str, lines: int) -> int:
    """For the `retro` and `classic` gravities."""
    if gravity == "retro":
        return max(20, 520 - 20 * level(gravity, lines))
    return max(100, 850 - 50 * level(gravity, lines))


def speed(gravity: str, frame: int, lines: int) -> tuple[int, int]:
    """Rows a frame, as a numerator and denominator. It changes only on whole seconds or clears."""
    if gravity in _RISES:
        start, rise = _RISES[gravity]
        return _VERSUS_START + rise * max(0, frame // FPS - start), _VERSUS_ROW
    if gravity == "marathon":
        index = min(level(gravity, lines), len(_MARATHON_MICROSECONDS)) - 1
        return 10**6, FPS * _MARATHON_MICROSECONDS[index]
    return 1000, FPS * fall_interval_ms(gravity, lines)

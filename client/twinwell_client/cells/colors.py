"""Colours at each depth."""

from functools import cache

Rgb = tuple[int, int, int]

DEPTHS = ("truecolor", "256", "16", "none")
_CUBE = (0, 95, 135, 175, 215, 255)


def rgb(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue


def mixed(colour: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


@cache
def nearest_256(colour: Rgb) -> int:
    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - part)) for part in colour]
    grey = max(0, min(23, round((sum(colour) / 3 - 8) / 10)))
    cube_error = sum((_CUBE[step] - part) ** 2 for step, part in zip(steps, colour, strict=True))
    if sum((8 + 10 * grey - part) ** 2 for part in colour) < cube_error:
        return 232 + grey
    return 16 + 36 * steps[0] + 6 * steps[1] + steps[2]


def sgr(colour: Rgb, basic: int, depth: str, *, background: bool) -> str:
    """`basic` is the foreground code that stands in for the colour when there are only 16."""
    shift = 10 if background else 0
    if depth == "truecolor":
        return f"{38 + shift};2;{';'.join(map(str, colour))}"
    if depth == "256":
        return f"{38 + shift};5;{nearest_256(colour)}"
    return str((basic if depth == "16" else 39) + shift)

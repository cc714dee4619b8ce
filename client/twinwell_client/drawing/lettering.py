"""Large letters, for the title, the countdown, call-outs and results."""

from collections.abc import Sequence
from functools import lru_cache

from ..cells.canvas import Row, Style, cells
from .theme import SKY, Theme

_GLYPHS = {
    "A": "### #.# ### #.# #.#",
    "B": "##. #.# ##. #.# ##.",
    "C": "### #.. #.. #.. ###",
    "D": "##. #.# #.# #.# ##.",
    "E": "### #.. ##. #.. ###",
    "H": "#.# #.# ### #.# #.#",
    "I": "# # # # #",
    "J": "..# ..# ..# #.# ###",
    "K": "#.# #.# ##. #.# #.#",
    "L": "#.. #.. #.. #.. ###",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": "### #.# #.# #.# ###",
    "P": "### #.# ### #.. #..",
    "Q": "### #.# #.# ### ..#",
    "R": "### #.# ##. #.# #.#",
    "S": "### #.. ### ..# ###",
    "T": "### .#. .#. .#. .#.",
    "U": "#.# #.# #.# #.# ###",
    "W": "#...# #...# #.#.# #.#.# .#.#.",
    "Z": "### ..# .#. #.. ###",
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ##.",
    "6": "### #.. ### #.# ###",
    "7": "### ..# .#. .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "-": ".. .. ## .. ..",
    "+": "... .#. ### .#. ...",
    " ": ". . . . .",
}


@lru_cache(maxsize=64)
def large(text: str, colours: str, theme: Theme) -> list[Row]:
    """Five rows of blocks. `colours` names a piece for each letter."""
    rows: list[Row] = [[] for _ in range(5)]
    for letter, colour in zip(text, colours, strict=True):
        for row, dots in zip(rows, _GLYPHS[letter].split(), strict=True):
            row += cells("  " if row else "", theme.text)
            for dot in dots:
                row += theme.block(colour if dot == "#" else SKY, 1)
    return rows


@lru_cache(maxsize=64)
def medium(text: str, style: Style, theme: Theme) -> list[Row]:
    """Three rows of half blocks; or plain text, where those cannot be shown."""
    if not theme.unicode:
        return [cells(text, style)]
    dots = [".".join(line) for line in zip(*(_GLYPHS[x].split() for x in text), strict=True)]
    dots.append("." * len(dots[0]))
    return [
        [
            ("▄▀█"[lit - 1], style) if (lit := 2 * (a == "#") + (b == "#")) else (" ", theme.text)
            for a, b in zip(upper, lower, strict=True)
        ]
        for upper, lower in zip(dots[::2], dots[1::2], strict=True)
    ]


def medium_in_colours(text: str, colours: str, theme: Theme) -> list[Row]:
    """`colours` names a piece for each letter."""
    pairs, gap = zip(text, colours, strict=True), cells(" ", theme.text)
    letters = [medium(x, theme.pieces.get(colour, theme.muted), theme) for x, colour in pairs]
    return [[x for part in row for x in gap + part][1:] for row in zip(*letters, strict=True)]


def lettering(word: str, colours: str, theme: Theme, width: int, height: int) -> list[Row]:
    """As large as fits."""
    colours = (colours * len(word))[: len(word)]
    sizes = [[[], *large(word, colours, theme), []]]
    if theme.unicode:
        sizes.append(medium_in_colours(word, colours, theme))
    return next((x for x in sizes if len(x) <= height and max(map(len, x)) <= width), [])


def score_lettering(
    wins: Sequence[int], colours: Sequence[str], theme: Theme, width: int, height: int
) -> list[Row]:
    """Of two sides, each in the colour of a piece."""
    first, second = map(str, wins)
    tints = colours[0] * len(first) + "G" + colours[1] * len(second)
    return lettering(f"{first}-{second}", tints, theme, width, height)

"""Large letters built of blocks, for the title, the countdown and results."""

from functools import lru_cache

from ..terminal.canvas import Row, cells
from .theme import SKY, Theme

_GLYPHS = {
    "T": "### .#. .#. .#. .#.",
    "W": "#...# #...# #.#.# #.#.# .#.#.",
    "I": "# # # # #",
    "N": "#..# ##.# #.## #..# #..#",
    "E": "### #.. ##. #.. ###",
    "L": "#.. #.. #.. #.. ###",
    "O": "### #.# #.# #.# ###",
    "S": "### #.. ### ..# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
}


@lru_cache(maxsize=16)
def large(text: str, colours: str, theme: Theme) -> list[Row]:
    """`colours` names a piece for each letter."""
    rows: list[Row] = [[] for _ in range(5)]
    for letter, colour in zip(text, colours, strict=True):
        for row, dots in zip(rows, _GLYPHS[letter].split(), strict=True):
            row += cells("  " if row else "", theme.text)
            for dot in dots:
                row += theme.block(colour if dot == "#" else SKY, 1)
    return rows

"""Every colour. A theme paints its own background, so it reads the same in any terminal."""

from ..terminal.canvas import Row, Style, cells
from ..terminal.colors import rgb, sgr

# A colour, and the code that stands in for it among the basic 16.
Colour = tuple[str, int]

_NIGHT: dict[str, Colour] = {
    "page": ("14161f", 30),
    "well": ("0a0b10", 30),
    "text": ("d8dcea", 37),
    "muted": ("858ca6", 90),
    "frame": ("454c68", 90),
    "grid": ("2a2e40", 90),
    "accent": ("5fd3f3", 96),
    "good": ("7fdc7a", 92),
    "warn": ("f5cd5a", 93),
    "bad": ("ff6272", 91),
    "flash": ("ffffff", 97),
    "I": ("45cdec", 96),
    "O": ("f5d247", 93),
    "T": ("b76cf0", 35),
    "S": ("68d45c", 32),
    "Z": ("f2566a", 31),
    "J": ("527ff5", 94),
    "L": ("ff9124", 33),
    "G": ("767c90", 90),
    "retro_stack": ("8b1515", 31),
    "retro_full": ("ff2a2a", 91),
}
_DAY = _NIGHT | {
    "page": ("eeeef0", 97),
    "well": ("ffffff", 97),
    "text": ("23263a", 30),
    "muted": ("62677c", 90),
    "frame": ("a2a7ba", 90),
    "grid": ("cfd2de", 37),
    "accent": ("0a64b4", 34),
    "good": ("187a2c", 32),
    "warn": ("9a6200", 35),
    "bad": ("cc1f3a", 31),
    "flash": ("ffe9a0", 93),
    "I": ("17aed0", 36),
    "O": ("e3b800", 93),
    "T": ("9a48d8", 35),
    "S": ("2bb02d", 32),
    "Z": ("e22a48", 31),
    "J": ("2462dc", 34),
    "L": ("ee7d1c", 33),
    "G": ("8e9098", 90),
}
# The Okabe-Ito colours, which stay apart under the common kinds of colour blindness.
_COLORBLIND = _NIGHT | {
    "good": ("56b4e9", 96),
    "bad": ("ff7a1a", 91),
    "I": ("56b4e9", 96),
    "O": ("f0e442", 93),
    "T": ("cc79a7", 95),
    "S": ("009e73", 32),
    "Z": ("d55e00", 91),
    "J": ("2f86c8", 94),
    "L": ("e69f00", 33),
}
_PALETTES = {"night": _NIGHT, "day": _DAY, "colorblind": _COLORBLIND}
_PATTERNS = {
    "I": "==",
    "O": "[]",
    "T": "<>",
    "S": "//",
    "Z": "\\\\",
    "J": "()",
    "L": "++",
    "G": "##",
}
_BOLD, _FAINT, _REVERSE = "1", "2", "7"

# Besides the letters of the pieces and of garbage, a well is drawn with these codes.
EMPTY, SKY, FLASH, DEAD, RETRO_STACK, RETRO_FULL = ".", " ", "*", "x", "r", "!"
GHOSTS = dict(zip("IOTSZJL", "1234567", strict=True))
_COLOUR_OF = {FLASH: "flash", DEAD: "frame", RETRO_STACK: "retro_stack", RETRO_FULL: "retro_full"}
_COLOUR_OF |= {EMPTY: "well", SKY: "page"}


class Theme:
    def __init__(
        self, name: str, depth: str, *, ghost: bool = True, effects: bool = True, large: bool = True
    ) -> None:
        self.ghost, self.effects, self.large = ghost, effects, large
        self.plain = depth == "none"
        self._depth = depth
        self._palette = _PALETTES[name]
        self._patterned = name == "colorblind" or self.plain
        self.text = self._style("text")
        self.bold = self._style("text", attributes=_BOLD)
        self.muted = self._style("muted")
        self.frame = self._style("frame", attributes=_FAINT if self.plain else "")
        self.accent = self._style("accent", attributes=_BOLD)
        self.good = self._style("good", attributes=_BOLD)
        self.warn = self._style("warn", attributes=_BOLD)
        self.bad = self._style("bad", attributes=_BOLD)
        self.selected = self.filled("accent")
        self.pieces = {kind: self._style(kind, attributes=_BOLD) for kind in GHOSTS}
        self._blocks = {code: self._block(code) for code in (*_PATTERNS, *_COLOUR_OF)}
        for kind, code in GHOSTS.items():
            self._blocks[code] = cells("░░", self._style(kind, "well"))

    def filled(self, colour: str) -> Style:
        """Text on a bar of colour."""
        return Style(attributes=_REVERSE) if self.plain else self._style("page", colour)

    def block(self, code: str, scale: int, line: int = 0) -> Row:
        """One line of one cell of a well."""
        block = self._blocks[code]
        if scale > 1 and code == EMPTY:
            return [block[0]] * 3 + [block[1] if line else block[0]]
        return block * scale

    def half_blocks(self, upper: str, lower: str) -> Row:
        """Two cells of a miniature well, one above the other, in one character."""
        if self.plain:
            return cells(" ▄▀█"[2 * (upper != EMPTY) + (lower != EMPTY)], self.text)
        top, bottom = _COLOUR_OF.get(upper, upper), _COLOUR_OF.get(lower, lower)
        if lower == EMPTY:
            return cells(" " if upper == EMPTY else "▀", self._style(top, bottom))
        return cells(" " if upper == lower else "▄", self._style(bottom, top))

    def _block(self, code: str) -> Row:
        if code in (EMPTY, SKY):
            grid = self.frame if self.plain else self._style("grid", "well")
            return cells(" ·", grid) if code == EMPTY else cells("  ", self.text)
        colour = _COLOUR_OF.get(code, code)
        if self.plain and code in ("G", DEAD, RETRO_STACK):
            return cells("##", self.text)
        if self._patterned:
            return cells(_PATTERNS.get(code, "  "), self.filled(colour))
        return cells("  ", self._style("grid", colour))

    def _style(self, foreground: str, background: str = "page", attributes: str = "") -> Style:
        front, back = self._palette[foreground], self._palette[background]
        return Style(
            sgr(rgb(front[0]), front[1], self._depth, background=False),
            sgr(rgb(back[0]), back[1], self._depth, background=True),
            attributes,
        )

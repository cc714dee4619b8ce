"""Every colour. A theme paints its own background, so it reads the same in any terminal."""

from functools import cache

from ..cells.canvas import Cell, Row, Style, cells
from ..cells.colors import Rgb, mixed, rgb, sgr

# A colour, and the code that stands in for it among the basic eight. The bright eight are not
# used: the Linux console has none as backgrounds, and some palettes make them grey or invisible.
Colour = tuple[str, int]

_NIGHT: dict[str, Colour] = {
    "page": ("14161f", 30),
    "well": ("0a0b10", 30),
    "text": ("d8dcea", 37),
    "muted": ("858ca6", 37),
    "frame": ("454c68", 37),
    "grid": ("2a2e40", 34),
    "accent": ("5fd3f3", 36),
    "good": ("7fdc7a", 32),
    "warn": ("f5cd5a", 33),
    "bad": ("ff6272", 31),
    "flash": ("ffffff", 37),
    "white": ("ffffff", 37),
    "black": ("000000", 30),
    "I": ("45cdec", 36),
    "O": ("f5d247", 33),
    "T": ("b76cf0", 35),
    "S": ("68d45c", 32),
    "Z": ("f2566a", 31),
    "J": ("527ff5", 34),
    "L": ("ff9124", 33),
    "G": ("767c90", 37),
    "retro_stack": ("8b1515", 31),
    "retro_full": ("ff2a2a", 35),
}
_DAY = _NIGHT | {
    "page": ("eeeef0", 37),
    "well": ("ffffff", 37),
    "text": ("23263a", 30),
    "muted": ("62677c", 30),
    "frame": ("a2a7ba", 30),
    "grid": ("cfd2de", 36),
    "accent": ("0a64b4", 34),
    "good": ("187a2c", 32),
    "warn": ("9a6200", 35),
    "bad": ("cc1f3a", 31),
    "flash": ("ffd84d", 36),
    "I": ("17aed0", 36),
    "O": ("e3b800", 33),
    "T": ("9a48d8", 35),
    "S": ("2bb02d", 32),
    "Z": ("e22a48", 31),
    "J": ("2462dc", 34),
    "L": ("ee7d1c", 33),
    "G": ("8e9098", 30),
}
# The Okabe-Ito colours, which stay apart under the common kinds of colour blindness.
_COLORBLIND = _NIGHT | {
    "good": ("56b4e9", 36),
    "bad": ("ff7a1a", 31),
    "I": ("56b4e9", 36),
    "O": ("f0e442", 33),
    "T": ("cc79a7", 35),
    "S": ("009e73", 32),
    "Z": ("d55e00", 31),
    "J": ("2f86c8", 34),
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
_BLACK = 30

# Besides the letters of the pieces and of garbage, a well is drawn with these codes.
EMPTY, SKY, DEAD, RETRO_STACK, RETRO_FULL = ".", " ", "x", "r", "!"
MARK, MET_MARK = "m", "M"  # where a piece should go, and the part that it would reach
GHOSTS = dict(zip("IOTSZJL", "1234567", strict=True))
LIT = dict(zip("IOTSZJLG.", "iotszjlg,", strict=True))  # in a flash: the same, but brighter
_UNLIT = {lit: code for code, lit in LIT.items()}
_COLOUR_OF = {DEAD: "frame", RETRO_STACK: "retro_stack", RETRO_FULL: "retro_full"}
_COLOUR_OF |= {EMPTY: "well", SKY: "page"}
_COLOUR_OF |= {lit: f"{code} lit" for code, lit in LIT.items()} | {LIT[EMPTY]: "well glowing"}
_OUTLINE_OF = {code: kind for kind, code in GHOSTS.items()} | {MARK: "text", MET_MARK: "good"}
# A colour's name may be followed by these. Each mixes in a share of another colour.
_SHADES = {
    "lit": ("flash", 0.35),
    "glowing": ("flash", 0.14),  # never so bright as to pass for a block
    "light": ("white", 0.22),
    "dark": ("black", 0.32),
    "faint": ("well", 0.55),
    "fainter": ("well", 0.85),
    "raised": ("text", 0.05),
}


class Theme:
    def __init__(
        self,
        name: str,
        depth: str,
        *,
        ghost: bool = True,
        effects: bool = True,
        large: bool = True,
        unicode: bool = True,
        finger_rows: int = 1,
    ) -> None:
        self.ghost, self.effects, self.unicode = ghost, effects, unicode
        self.finger_rows = finger_rows  # the least height of anything that can be tapped
        self.for_fingers = finger_rows > 1
        self.plain = depth == "none"
        self._depth = depth
        self._palette = _PALETTES[name]
        self._patterned = name == "colorblind" or self.plain
        # Whether a character can be two pixels, each of any shade.
        self._shaded = unicode and depth in ("truecolor", "256")
        # The scales above 1 that a well may have. At 1.5, two cells share a line.
        self.large: tuple[float, ...] = ((2, 1.5) if self._shaded else (2,)) if large else ()
        self._style = cache(self._new_style)
        self.text = self._style("text")
        self.bold = self._style("text", attributes=_BOLD)
        self.muted = self._style("muted")
        self.frame = self._style("frame", attributes=_FAINT if self.plain else "")
        self.accent = self._style("accent", attributes=_BOLD)
        self.good = self._style("good", attributes=_BOLD)
        self.warn = self._style("warn", attributes=_BOLD)
        self.bad = self._style("bad", attributes=_BOLD)
        self.selected = self.filled("accent")
        # The backgrounds of rows that can be tapped, in turn.
        self.bands = [self._style("text", "page" + n * " raised").background for n in (2, 1)]
        self.pieces = {kind: self._style(kind, attributes=_BOLD) for kind in GHOSTS}
        # A move may need a row that has not been drawn before, so these must be quick.
        self.block, self.three_lines = cache(self._block), cache(self._three_lines)
        self.half_blocks = cache(self._half_blocks)
        # Cells that show nothing, which are all that an effect may be drawn on.
        self.vacant = {
            (" ", self.text),
            *self.half_blocks(EMPTY, EMPTY),
            *self.block(EMPTY, 1),
            *(cell for row in self.three_lines(EMPTY, EMPTY) for cell in row if self._shaded),
        }

    def filled(self, colour: str) -> Style:
        """Text on a bar of colour."""
        return Style(attributes=_REVERSE) if self.plain else self._style("page", colour)

    def qr_cell(self, upper_is_dark: bool, lower_is_dark: bool) -> Cell:
        """The same in every theme. With no colours, it takes the terminal's text to be light."""
        if self.plain:
            style = Style(attributes="" if upper_is_dark else _REVERSE)
        else:
            style = self._style(*("white", "black") if upper_is_dark else ("black", "white"))
        return " " if upper_is_dark == lower_is_dark else "▄", style

    def _block(self, code: str, scale: int, line: int = 0) -> Row:
        """One line of one cell of a well."""
        return self._large(code)[line] if scale > 1 else self._small(code)

    def _three_lines(self, upper: str, lower: str) -> list[Row]:
        """Two cells at a scale of 1.5, one above the other."""
        top, middle, bottom = self._from_pixels(self._pixels(upper, 3) + self._pixels(lower, 3))
        return [self._with_pattern(upper, top), middle, self._with_pattern(lower, bottom)]

    def _half_blocks(self, upper: str, lower: str) -> Row:
        """Two cells of a miniature well, one above the other, in one character."""
        if self.plain:
            return cells(" ▄▀█"[2 * (upper != EMPTY) + (lower != EMPTY)], self.text)
        top, bottom = _COLOUR_OF.get(upper, upper), _COLOUR_OF.get(lower, lower)
        if lower in (EMPTY, SKY):
            return cells(" " if upper == lower else "▀", self._style(top, bottom))
        return cells(" " if upper == lower else "▄", self._style(bottom, top))

    def _small(self, code: str) -> Row:
        colour, code = _COLOUR_OF.get(code, code), _UNLIT.get(code, code)
        if code in GHOSTS.values():
            return cells("░░", self._style(_OUTLINE_OF[code], "well"))
        if code in (MARK, MET_MARK):
            text = "[]" if not self._patterned else "::" if code == MARK else "{}"
            return cells(text, self._style(_OUTLINE_OF[code], "well", _BOLD))
        if code in (EMPTY, SKY):
            grid = self.frame if self.plain else self._style("grid", colour)
            return cells(" ·", grid) if code == EMPTY else cells("  ", self.text)
        if self.plain and code in ("G", DEAD, RETRO_STACK):
            return cells("##", self.text)
        if self._patterned:
            return cells(_PATTERNS.get(code, "  "), self.filled(colour))
        if self._depth == "16" and code == "L":  # there is no orange, so it is red on yellow
            return cells("::", self._style("Z", colour))
        return cells("  ", self._style("grid", colour))

    def _large(self, code: str) -> list[Row]:
        small = self._small(code)
        if _UNLIT.get(code, code) in (EMPTY, SKY):
            return [small[:1] * 4, small[:1] * 2 + small]
        if self._shaded and code not in (MARK, MET_MARK):
            top, bottom = self._from_pixels(self._pixels(code, 4))
            return [self._with_pattern(code, top), bottom]
        if code in _OUTLINE_OF:
            return [small * 2] * 2
        edge = small[0][1] if self.plain else self.filled(_COLOUR_OF.get(code, code))
        return [small + small[:1] + cells("│", edge), cells("___│", edge)]

    def _pixels(self, code: str, size: int) -> list[list[str]]:
        """The colours of a square cell. A block is lit from the top left."""
        colour, inside = _COLOUR_OF.get(code, code), range(size - 2)
        if code == SKY:
            return [[colour] * size] * size
        if _UNLIT.get(code, code) == EMPTY:
            return [[colour] * size] * (size - 1) + [[colour] * (size - 1) + ["frame fainter"]]
        if outline := _OUTLINE_OF.get(code):
            rim = outline if code in (MARK, MET_MARK) else f"{outline} faint"
            middle = [rim, *(f"{outline} fainter" for _ in inside), rim]
            return [[rim] * size, *(middle for _ in inside), [rim] * size]
        light, dark = f"{colour} light", f"{colour} dark"
        middle = [colour] * (size - 1) + [dark]
        return [[light] * (size - 1) + [dark], *(middle for _ in inside), [dark] * size]

    def _from_pixels(self, pixels: list[list[str]]) -> list[Row]:
        return [
            [self._two_pixels(*pair) for pair in zip(upper, lower, strict=True)]
            for upper, lower in zip(pixels[::2], pixels[1::2], strict=True)
        ]

    def _two_pixels(self, top: str, bottom: str) -> Cell:
        # A font may leave hairlines of the background, so that must not be the block's colour.
        if top.startswith(("page", "well")) and top != bottom:
            return "▄", self._style(bottom, top)
        return " " if top == bottom else "▀", self._style(top, bottom)

    def _with_pattern(self, code: str, line: Row) -> Row:
        if self._patterned and _UNLIT.get(code, code) in _PATTERNS:
            return (self._small(code) * 2)[: len(line) - 1] + line[-1:]
        return line

    def _new_style(self, foreground: str, background: str = "page", attributes: str = "") -> Style:
        front, back = self._colour(foreground), self._colour(background)
        if self._depth == "16" and front[1] == _BLACK:
            attributes = ""  # in bold it would be bright black
        return Style(
            sgr(*front, self._depth, background=False),
            sgr(*back, self._depth, background=True),
            attributes,
        )

    def _colour(self, name: str) -> tuple[Rgb, int]:
        name, *shades = name.split()
        code, basic = self._palette[name]
        colour = rgb(code)
        for other, share in map(_SHADES.__getitem__, shades):
            colour = mixed(colour, rgb(self._palette[other][0]), share)
        return colour, basic

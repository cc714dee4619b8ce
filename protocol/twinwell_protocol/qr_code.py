"""A link as a QR code, laid out in a terminal's cells."""

_QUIET_MODULES = 4  # the light margin that the standard asks for
_LEAST_QUIET_MODULES = 1  # readers cope with it, and a phone has only 40 columns

Halves = tuple[bool, bool]  # whether a cell's upper and lower halves are dark


class QrCode:
    """A cell is two modules high. Without `half_blocks`, a module is two cells wide instead."""

    def __init__(self, link: str, *, half_blocks: bool) -> None:
        import qrcodegen  # only once a code is wanted

        # The least error correction, since a screen is not smudged and has few cells.
        self._code = qrcodegen.QrCode.encode_text(link, qrcodegen.QrCode.Ecc.LOW)
        self._modules: int = self._code.get_size()
        self._cells_across, self._modules_down = (1, 2) if half_blocks else (2, 1)
        self.width, self.height = self._size(_LEAST_QUIET_MODULES)  # the least that it needs

    def fits(self, width: int, height: int) -> bool:
        return width >= self.width and height >= self.height

    def rows(self, most_width: int, most_height: int) -> list[list[Halves]]:
        """With as much of its margin as fits."""
        width, height = map(min, self._size(_QUIET_MODULES), (most_width, most_height))
        across, down, is_dark = self._cells_across, self._modules_down, self._code.get_module
        left, top = (width // across - self._modules) // 2, (height * down - self._modules) // 2
        xs = [column // across - left for column in range(width)]
        return [
            [(is_dark(x, y), is_dark(x, y + down - 1)) for x in xs]
            for y in range(-top, height * down - top, down)
        ]

    def _size(self, quiet: int) -> tuple[int, int]:
        side = self._modules + 2 * quiet
        return side * self._cells_across, -(-side // self._modules_down)

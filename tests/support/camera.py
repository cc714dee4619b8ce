"""Reading a QR code as it was drawn, with a reader that shares nothing with the library."""

import zxingcpp
from PIL import Image, ImageDraw

WIDTH, HEIGHT = 6, 12  # of a cell, in pixels
_SHADES = {"30": 0, "37": 200, "40": 0, "47": 200}


def scan(image):
    """What each dark-on-light code in the picture holds."""
    found = zxingcpp.read_barcodes(image, formats=zxingcpp.QRCode, try_invert=False)
    return [each.text for each in found]


def photograph(cells, *, text=220, ground=20):
    """Of a `Terminal`'s cells or a `WholeClient`'s, with the shades of the terminal's own colours.

    Letters are blots, and the window has a dark frame.
    """
    size = (len(cells[0]) + 4) * WIDTH, (len(cells) + 2) * HEIGHT
    draw = ImageDraw.Draw(image := Image.new("L", size, 0))
    for y, row in enumerate(cells, 1):
        for x, cell in enumerate(row, 2):
            ink, paper = _shades(cell, text, ground)
            left, top, right, bottom = x * WIDTH, y * HEIGHT, (x + 1) * WIDTH, (y + 1) * HEIGHT
            draw.rectangle((left, top, right - 1, bottom - 1), paper)
            if cell.data == "▄":
                draw.rectangle((left, top + HEIGHT // 2, right - 1, bottom - 1), ink)
            elif cell.data != " ":
                draw.rectangle((left + 1, top + 2, right - 2, bottom - 3), ink)
    return image


def _shades(cell, text, ground):
    if hasattr(cell, "style"):
        front, back, reverse = *cell.style[:2], cell.style.attributes == "7"
    else:
        front, back, reverse = cell.fg, cell.bg, cell.reverse
    shades = _shade(front, text), _shade(back, ground)
    return shades[::-1] if reverse else shades


def _shade(colour, default):
    match colour.split(";"):
        case ["39" | "49" | "default"]:
            return default
        case [_, "2", *parts]:
            return sum(map(int, parts)) // 3
        case [_, "5", index]:
            return {"16": 0, "231": 255}.get(index, 60)
        case [code] if len(code) == 6:
            return sum(bytes.fromhex(code)) // 3
    return _SHADES.get(colour, 120)

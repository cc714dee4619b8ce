"""Regenerate the page's icons, and the picture that a chat shows with a link.

.venv/bin/python -m scripts.page_images
"""

from PIL import Image, ImageDraw

from twinwell_client.drawing.lettering import _GLYPHS
from twinwell_client.drawing.theme import _NIGHT
from twinwell_server.web.bundle import page_folder

ICON = "TTT IT. III"  # as in icon.svg
WELLS = (
    "...TTT.... ....T..... .......... .......... .........I OO.......I OOSS..JJ.I LSSZZ.JOOI"
    " LLL.ZZJOO. GGGGGGGGG.",
    ".......... .....SS... ....SS.... .......... J......LL. JJJ..ZZ.L. IIII..ZZL. GGG.GGGGGG"
    " GGG.GGGGGG GGGGGG.GGG",
)


def colour(name):
    return f"#{_NIGHT[name][0]}"


def draw_blocks(image, rows, left, top, size, empty="page"):
    """`rows` has a letter for each block, and spaces between its rows."""
    draw, gap = ImageDraw.Draw(image), max(2, size // 12)
    for y, row in enumerate(rows.split()):
        for x, kind in enumerate(row):
            at = left + x * size + gap // 2, top + y * size + gap // 2
            box = *at, at[0] + size - gap - 1, at[1] + size - gap - 1
            draw.rectangle(box, colour(empty if kind == "." else kind))


def icon(side):
    """The blocks keep to the middle, since a home screen may cut the icon to a circle."""
    image, size = Image.new("RGB", (side, side), colour("page")), side * 3 // 16
    draw_blocks(image, ICON, (side - 3 * size) // 2, (side - 3 * size) // 2, size)
    return image


def preview():
    image = Image.new("RGB", (1200, 630), colour("page"))
    pairs = zip("TWINWELL", "ZLOSIJTZ", strict=True)
    letters = [_GLYPHS[letter].replace("#", kind).split() for letter, kind in pairs]
    title = [".".join(row) for row in zip(*letters, strict=True)]
    draw_blocks(image, " ".join(title), 600 - 12 * len(title[0]), 50, 24)
    for well, left in zip(WELLS, (192, 648), strict=True):
        ImageDraw.Draw(image).rectangle((left - 6, 214, left + 365, 585), colour("frame"))
        ImageDraw.Draw(image).rectangle((left, 214, left + 359, 579), colour("well"))
        draw_blocks(image, well, left, 220, 36, "well")
    return image


if __name__ == "__main__":
    for name, made in {"icon-192": icon(192), "icon-512": icon(512), "preview": preview()}.items():
        made.quantize(16).save(page_folder() / f"{name}.png", optimize=True)

"""A link as a QR code, for a phone's camera."""

from twinwell_protocol.qr_code import QrCode

from ...cells.canvas import Canvas
from ...cells.veil import veil
from ...drawing.page import TEXT_WIDTH, draw_page, draw_rows, hint_rows, paragraph
from ...invitation import Invitation
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.screen import Push, Screen

_ASIDE_WIDTH = 24  # at least, for the words to stand beside the code
_HIDDEN = 'Anyone who sees this screen could scan it, so "Hide secrets" in Settings hides it.'


def qr_binding(context: Context, invitation: Invitation, caption: str) -> Binding:
    return on("q", "QR code", lambda: Push(QrScreen(context, invitation, caption)))


class QrScreen(Screen):
    def __init__(self, context: Context, invitation: Invitation, caption: str) -> None:
        super().__init__(context)
        if invitation.address.scheme:
            invitation = invitation._replace(fingerprint=None)  # a browser has no use for it
        else:
            caption += ' This server has no page for browsers, so it is for "Join a game".'
        self._code = QrCode(invitation.link, half_blocks=self.theme.unicode)
        self.about, self._inverted = caption, False

    def bindings(self) -> list[Binding]:
        invert = [on("v", "invert", self._invert)] if self.theme.plain else []
        return [on("escape enter q", "back", self.back), *invert]

    def draw(self, canvas: Canvas) -> None:
        """The code comes first, then the keys, and the caption if there is room."""
        theme, code, width, height = self.theme, self._code, canvas.width, canvas.height
        if veil or not code.fits(width, height):
            self._draw_why_not(canvas)
            return
        picture = code.rows(width, height)
        is_aside = (spare := width - len(picture[0]) - 3) >= _ASIDE_WIDTH
        words_width = min(spare if is_aside else width - 2, TEXT_WIDTH)
        keys = hint_rows(self.hints(), theme, words_width)
        words = [*paragraph(self.about, theme.text, words_width), *keys]
        if is_aside:
            x, y = (spare - words_width) // 2 + 1, (height - len(picture)) // 2
            canvas.block(x + len(picture[0]) + 2, (height - len(words)) // 2, words)
        else:
            if len(picture) + len(words) > height:
                words = keys if code.fits(width, height - len(keys)) else []
                picture = code.rows(width, height - len(words))
            x, y = (width - len(picture[0])) // 2, (height - len(picture) - len(words)) // 2
            for below, row in enumerate(words, y + len(picture)):
                canvas.centre(below, row)
        flip = self._inverted
        rows = [[theme.qr_cell(a != flip, b != flip) for a, b in row] for row in picture]
        canvas.block(x, y, rows)

    def _draw_why_not(self, canvas: Canvas) -> None:
        area = draw_page(canvas, self.theme, "QR code", "", self.hints())
        text = (
            f"This code needs a window of {self._code.width}x{self._code.height}, and this is"
            f" {canvas.width}x{canvas.height}. Make it larger, or go back for the link."
        )
        draw_rows(canvas, area, paragraph(_HIDDEN if veil else text, self.theme.warn, area.width))

    def _invert(self) -> None:
        self._inverted = not self._inverted

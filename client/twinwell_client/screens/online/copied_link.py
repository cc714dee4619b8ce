"""A link that is copied and shown, but gets no share sheet, which leads to other people."""

from ...cells.canvas import Row, cells, pad, wrap
from ...drawing.page import paragraph
from ...invitation import Invitation
from ...ui.bindings import Binding
from ...ui.context import Context
from ...ui.dialogs import Message
from ...ui.intents import Copy, Intents
from .qr_code import qr_binding


class CopiedLink(Message):
    def __init__(
        self, context: Context, title: str, link: Invitation, advice: str, caption: str
    ) -> None:
        """`caption` is for its QR code."""
        super().__init__(context, title, link.link)
        self._link, self._advice, self._caption = link, advice, caption

    def bindings(self) -> list[Binding]:
        return [qr_binding(self.context, self._link, self._caption), *super().bindings()]

    def opened(self) -> Intents:
        return Copy(self.text)

    def rows(self, width: int) -> list[Row]:
        theme, advice = self.theme, f"{self.context.copied} {self._advice}"
        link = wrap(cells(self.text, theme.good), width, break_words=True)
        rows = [*link, [], *paragraph(advice, theme.text, width)]
        return [pad(row, width, theme.text) for row in rows]

"""The invitation to a room: shown in it, and copied with one key."""

from ...cells.canvas import Canvas, Row, cells, pad, wrap
from ...drawing.overlays import draw_dialog
from ...drawing.page import paragraph
from ...hosting.connection import Connection
from ...ui.bindings import Binding, on
from ...ui.dialogs import Message
from ...ui.intents import Copy, Intents
from ...ui.screen import Push
from .shared import Shared

_PASTE_IT = 'In a terminal, friends can paste this whole into "Join a game".'


def invitation_rows(shared: Shared, width: int, most_rows: int) -> list[Row]:
    """Whole lines only: half a link is worse than none."""
    connection, theme = shared.connection, shared.context.theme
    parts = [
        wrap(cells(f"{label}: ", theme.text) + cells(text, theme.good), width, break_words=True)
        for label, text in _forms(connection)
    ]
    if parts and sum(map(len, parts)) > most_rows:
        return [cells("Press I for the invitation.", theme.muted)]
    rows = [row for part in parts for row in part]
    advice = paragraph(_PASTE_IT, theme.muted, width)
    has_password = any("password" in text for _, text in _forms(connection))
    if has_password and not shared.context.page_server and len(rows + advice) <= most_rows:
        rows = advice + rows
    own = connection.servers_invitation
    for note in own.notes if parts and own else ():
        if len(rows) + len(more := paragraph(note, theme.muted, width)) <= most_rows:
            rows += more
    return rows


def inviting_bindings(shared: Shared) -> list[Binding]:
    return (
        [on("i", "invite", lambda: Push(_Invitation(shared)))] if _forms(shared.connection) else []
    )


def _forms(connection: Connection) -> list[tuple[str, str]]:
    command, link = connection.invitations()
    forms = [("In a browser", link and link.link), ("Friends type", command and command.command)]
    return [(label, text) for label, text in forms if text]


class _Invitation(Message):
    def __init__(self, shared: Shared) -> None:
        text = f"{shared.context.copied} Or select it with Shift held."
        super().__init__(shared.context, "Invitation", text)
        self._shared, self._connection = shared, shared.connection

    def opened(self) -> Intents:
        return Copy("\n".join(f"{label}: {text}" for label, text in _forms(self._connection)))

    def draw(self, canvas: Canvas) -> None:
        theme, width, own = self.theme, canvas.width - 4, self._connection.servers_invitation
        rows = invitation_rows(self._shared, width, canvas.height - 9)
        if own and (others := own.addresses[1:]):
            rows += paragraph(f"Also at {', '.join(others)}", theme.muted, width)
        rows += [[], *paragraph(self.text, theme.text, width)]
        # As wide as the window, so that selecting its lines takes in nothing from behind it.
        rows = [pad(row, width, theme.text) for row in rows]
        draw_dialog(canvas, theme, self.title, rows, self.hints())

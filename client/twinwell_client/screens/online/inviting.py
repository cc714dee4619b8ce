"""The invitation to a room: shown in it, and copied, shared or made a QR code."""

import math
from collections.abc import Iterator
from functools import partial

from ...cells.canvas import Row, cells, pad, wrap
from ...cells.veil import veil
from ...controls.control import Device
from ...drawing.page import paragraph
from ...invitation import Invitation
from ...ui.bindings import Binding, on
from ...ui.dialogs import Message
from ...ui.intents import Copy, Intents, Share
from ...ui.screen import Push
from .copied_link import CopiedLink
from .qr_code import qr_binding
from .shared import Shared

_PASTE_IT = 'In a terminal, friends can paste this whole into "Join a game".'
_SCAN_IT = "Point a phone's camera here to join."
_WITH_THE_LINK = "Come and play Twinwell with me."


def invitation_rows(shared: Shared, width: int, most_rows: float) -> list[Row]:
    """Whole lines only: half a link is worse than none."""
    context, connection, theme = shared.context, shared.connection, shared.context.theme
    forms = _forms(shared)
    parts = [
        wrap(cells(f"{label}: ", theme.text) + cells(text, theme.good), width, break_words=True)
        for label, text in forms
    ]
    if parts and (math.inf if veil else sum(map(len, parts))) > most_rows:
        press = context.wording.press("i", "invite")
        return paragraph(f"{press} to bring a friend.", theme.muted, width)
    rows = [row for part in parts for row in part]
    advice = paragraph(_PASTE_IT, theme.muted, width)
    has_password = any("password" in text for _, text in forms)
    if has_password and not context.page_server and len(rows + advice) <= most_rows:
        rows = advice + rows
    own = connection.servers_invitation
    for note in own.notes if parts and own else ():
        if len(rows) + len(more := paragraph(note, theme.muted, width)) <= most_rows:
            rows += more
    return rows


def inviting_bindings(shared: Shared) -> list[Binding]:
    return [on("i", "invite", lambda: Push(_Invitation(shared)))] if _forms(shared) else []


def _forms(shared: Shared) -> list[tuple[str, str]]:
    command, link = shared.connection.invitations()
    forms = [("In a browser", link.link)] if link else []
    if command and not (link and shared.context.device is Device.TOUCH):  # a phone has few rows
        forms.append(("Friends type", command.command))
    return forms


class _Invitation(Message):
    def __init__(self, shared: Shared) -> None:
        context = shared.context
        by_touch = context.device is Device.TOUCH
        advice = "Paste it in a chat." if by_touch or veil else "Or select it with Shift held."
        super().__init__(context, "Invitation", f"{context.copied} {advice}")
        self._shared, self._connection = shared, shared.connection

    def opened(self) -> Iterator[Intents]:
        """It is copied first, for when there is no share sheet or the player closes it."""
        forms, (_, link) = _forms(self._shared), self._connection.invitations()
        if link and len(forms) == 1:
            yield Copy(link.link)
        else:
            yield Copy("\n".join(f"{label}: {text}" for label, text in forms))
        yield Share(_WITH_THE_LINK, link.link) if link else None

    def bindings(self) -> list[Binding]:
        command, link = self._connection.invitations()
        if not (best := link or command):
            return super().bindings()
        directing = on("d", "director's link", partial(self._copy_directors, best))
        return [qr_binding(self.context, best, _SCAN_IT), directing, *super().bindings()]

    def _copy_directors(self, invitation: Invitation) -> Intents:
        where = "in a browser or in OBS" if invitation.address.scheme else 'in "Join a game"'
        advice = f"Opened {where}, it shows the wells and the score and nothing else."
        link, caption = invitation._replace(director=True), "Scan it with the spare screen."
        return Push(CopiedLink(self.context, "The director's link", link, advice, caption))

    def rows(self, width: int) -> list[Row]:
        theme, own = self.theme, self._connection.servers_invitation
        rows = invitation_rows(self._shared, width, math.inf)
        if own and (others := own.addresses[1:]):
            rows += paragraph(f"Also at {', '.join(others)}", theme.muted, width)
        rows += [[], *paragraph(self.text, theme.text, width)]
        # As wide as the window, so that selecting its lines takes in nothing from behind it.
        return [pad(row, width, theme.text) for row in rows]

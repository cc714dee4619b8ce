"""Carrying out the operator's orders."""

from twinwell_protocol.text import tidy

from ..errors import RefusalError
from .identities import Identities
from .rooms.lobby import Lobby
from .stored import Order


def obey(order: Order, identities: Identities, lobby: Lobby, now: float) -> str:
    """Returns why it could not be, if it could not."""
    words = [tidy(word) for word in order.words]
    try:
        if order.verb == "merge":
            identities.merge(words[0], words[1], now)
        elif order.verb == "release-room":
            _release_room(lobby, words[0], now)
        else:
            identities.judge(None, words[0], now, approve=order.verb == "approve")
    except RefusalError as refusal:
        return str(refusal)
    return ""


def _release_room(lobby: Lobby, name: str, now: float) -> None:
    if not (room := lobby.find(name)):
        raise RefusalError("no_room", f"there is no room called {name!r}")
    with lobby.guarding(room):
        room.door.bans, room.hosts.owner = [], None
        room.lock("", now)
        room.bulletin.say("The server's operator has cleared this room's owner, password and bans")
        room.settle(now)

"""The operator's commands that change live rooms or players, so the server must run them."""

from twinwell_protocol.messages import JudgeClaim
from twinwell_protocol.text import tidy

from ..errors import RefusalError
from .login.devices import Devices
from .rooms.lobby import Lobby
from .stored import OperatorCommand


def run(command: OperatorCommand, devices: Devices, lobby: Lobby, now: float) -> str:
    """Returns why it failed, or an empty string."""
    words = [tidy(word) for word in command.words]
    try:
        if command.verb == "merge":
            devices.merge(words[0], words[1], now)
        elif command.verb == "release-room":
            _release_room(lobby, words[0], now)
        else:
            devices.judge(None, JudgeClaim(words[0], command.verb == "approve"), now)
    except RefusalError as refusal:
        return str(refusal)
    return ""


def _release_room(lobby: Lobby, name: str, now: float) -> None:
    if not (room := lobby.find(name)):
        raise RefusalError("no_room", f"there is no room called {name!r}")
    with lobby.guarding(room):
        room.door.bans, room.hosts.owner = [], None
        room.lock("", now)
        room.news.say("The server's operator has cleared this room's owner, password and bans")
        room.settle(now)

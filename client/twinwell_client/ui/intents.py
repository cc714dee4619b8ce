"""What a screen may ask for. `Push`, `Pop` and `Swap` are in `screen`, beside what they move."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from twinwell_protocol.messages import Message

from ..cells.keys import Key
from ..errors import ClientError
from ..hosting.connection import Plan
from ..profile.settings import Settings


class Intent(Struct):
    pass


Intents = Intent | Iterable["Intents"] | None
Act = Callable[[], Intents]


class Notify(Intent):
    text: str  # its first letter is made a capital, so do not start with a name or a path


class WakeAt(Intent):
    """Tick and draw again by then."""

    due: float


class Watch(Intent):
    """This key is a move. Where releases are polled, we poll only such keys, for privacy."""

    key: Key


class Play(Intent):
    sound: str
    or_bell: bool = False


class Copy(Intent):
    """To the clipboard, if the terminal allows it. There is no telling, so show the text too."""

    text: str


class Share(Intent):
    """Open a phone's share sheet, if there is one. Only as the answer to a tap or a key."""

    text: str
    link: str


class Configure(Intent):
    settings: Settings


class Work(Intent):
    """Run `job` off the loop that draws. `then` gets its result, unless the screen has closed."""

    job: Callable[[], Any]
    then: Callable[[Any], Intents] = lambda result: None
    failed: Callable[[ClientError], Intents] = lambda error: Notify(str(error))


class Connect(Intent):
    plan: Plan


class Disconnect(Intent):
    on_purpose: bool


class Send(Intent):
    message: Message


class Ignore(Intent):
    """Hide a player's chat, for as long as we stay on this server."""

    name: str
    ignored: bool


class AskForFile(Intent):
    """Only in a tab, like `Download`. A file of over `most_bytes` is cut."""

    suffix: str
    most_bytes: int
    then: Callable[[bytes], Intents]


class Download(Intent):
    name: str
    data: bytes


class Quit(Intent):
    error: ClientError | None = None

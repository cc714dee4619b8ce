"""A room's chat, and our own lines until it has shown them."""

import secrets
from collections import deque
from collections.abc import Callable

from twinwell_protocol import messages as m
from twinwell_protocol.text import name_key

_LINES = 500


class Chat(deque[m.Chat]):
    def __init__(self, send: Callable[[m.Message], None]) -> None:
        super().__init__(maxlen=_LINES)
        self.unsent: list[m.Say] = []
        self._send = send
        self._ignored: set[str] = set()

    def say(self, text: str) -> None:
        self.unsent.append(m.Say(text, id=1 + secrets.randbits(48)))
        self._send(self.unsent[-1])

    def say_again(self) -> None:
        """On a new link, resend our unshown lines. By its id, the server spots a repeat."""
        for line in self.unsent:
            self._send(line)

    def hear(self, line: m.Chat) -> None:
        self.unsent = [each for each in self.unsent if each.id != line.id]
        if not self.ignores(line.name):
            self.append(line)

    def take_refusal(self) -> None:
        if self.unsent:
            self.append(m.Chat(f"Not sent: {self.unsent.pop(0).text}"))

    def ignores(self, name: str) -> bool:
        return name_key(name) in self._ignored

    def ignore(self, name: str, *, ignored: bool) -> None:
        """Ignoring someone also removes what they have already said."""
        (self._ignored.add if ignored else self._ignored.discard)(name_key(name))
        kept = [line for line in self if not self.ignores(line.name)]
        super().clear()
        self.extend(kept)

    def clear(self) -> None:
        super().clear()
        self.unsent = []

"""What the server remembers, as far as we have asked for it: the ladder and replays."""

from collections.abc import Callable

from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError
from twinwell_protocol.replay import MAX_FILE_BYTES


class Records:
    def __init__(self, send: Callable[[m.Message], None]) -> None:
        self.ladder: list[m.Rung] | None = None
        self.page: m.Replays | None = None
        self.downloaded: bytes | None = None
        self._send = send
        self._wanted: int | None = None
        self._received = bytearray()

    def download(self, round_id: int) -> None:
        self._wanted, self._received, self.downloaded = round_id, bytearray(), None
        self._send(m.AskReplay(round_id))

    def receive(self, message: m.HistoryNews) -> None:
        if isinstance(message, m.Ladder):
            self.ladder = message.rungs
        elif isinstance(message, m.Replays):
            self.page = message
        elif (message.id, message.offset) == (self._wanted, len(self._received)):
            if message.size > MAX_FILE_BYTES:
                raise ProtocolError("a replay larger than any round")
            self._received += message.data
            if message.data and len(self._received) < message.size:
                self._send(m.AskReplay(message.id, len(self._received)))
            else:
                self._wanted, self.downloaded = None, bytes(self._received)

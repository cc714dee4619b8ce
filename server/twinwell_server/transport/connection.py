"""One client's bytes, as messages to and from the hub, within the limits on size and rate."""

import logging
from typing import NamedTuple

from twinwell_protocol.codec import ProtocolError, client_decoder, encode
from twinwell_protocol.messages import Message

from .. import limits
from ..bucket import Bucket
from ..logic.hub import Hub
from .carrier import Carrier

log = logging.getLogger(__name__)


class Caller(NamedTuple):
    origin: str  # what the limits count by
    outsider: bool  # or might be one


class Encoder:
    """Encodes a message that goes to many people only once."""

    def __init__(self) -> None:
        self._recent: list[tuple[Message, bytes]] = []

    def __call__(self, message: Message) -> bytes:
        for known, data in self._recent:
            if known is message:
                return data
        # Two, because an update goes out in two forms: with a lease and without.
        self._recent = [(message, encode(message)), *self._recent[:1]]
        return self._recent[0][1]


class Connection:
    """With a `refusal`, that is its answer to the first thing that the client says."""

    def __init__(
        self, carrier: Carrier, caller: Caller, hub: Hub, encoder: Encoder, refusal: str
    ) -> None:
        self.origin, self.outsider = caller
        self.refusal = refusal
        self._carrier, self._hub, self._encode = carrier, hub, encoder
        self._decoder = client_decoder()
        self._rate = Bucket(*limits.MESSAGE_RATE)
        self._byte_rate = Bucket(*limits.BYTE_RATE)
        self._closed = False

    def send(self, message: Message) -> None:
        if not self._closed:
            self._carrier.write(self._encode(message))

    def close(self) -> None:
        self._closed = True
        self._carrier.close()

    def end(self, now: float) -> None:
        """The carrier has closed, from either side."""
        self._closed = True
        self._hub.disconnect(self, now)

    def receive(self, data: bytes, now: float) -> None:
        """Takes bytes as they arrived, cut anywhere. Never raises."""
        if self._closed:
            return
        try:
            if not self._byte_rate.take(now, len(data)):
                raise ProtocolError(f"more than {limits.BYTE_RATE[0]:.0f} bytes a second")
            for plain in self._carrier.unwrap(data):
                self._spend(now)  # so that pieces which make no message count too
                if plain:
                    self._deliver(plain, now)
                if self._closed:
                    break
        except OSError:
            self.close()
        except ProtocolError as error:
            self._hub.turn_away(self, "protocol", f"your client sent {error}", now)
        except Exception:
            log.exception("dropping %s after an internal error", self.origin)
            self.close()

    def _deliver(self, data: bytes, now: float) -> None:
        if self.refusal:
            self._hub.turn_away(self, "full", self.refusal, now)
            return
        for index, message in enumerate(self._decoder.feed(data)):
            if index:
                self._spend(now)
            if message is not None and not self._closed:
                self._hub.receive(self, message, now)

    def _spend(self, now: float) -> None:
        if not self._rate.take(now):
            most = f"{limits.MESSAGE_RATE[0]:.0f} messages a second"
            raise ProtocolError(f"more than {most}, counting each frame or record as one")

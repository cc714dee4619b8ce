"""Letting in as many connections as the limits allow, whatever carries them."""

from collections import Counter

from twinwell_protocol.counting import counted

from ..bucket import Buckets
from ..limits import REFILL_SECONDS, SPARE_CONNECTIONS
from ..logic.hub import Hub
from .carrier import Carrier
from .connection import Caller, Connection, Encoder


class Gateway:
    def __init__(self, hub: Hub, most: int, most_per_origin: int) -> None:
        self.connections = 0
        self._hub, self._most, self._most_per_origin = hub, most, most_per_origin
        self._by_origin: Counter[str] = Counter()
        burst = 2 * most_per_origin + SPARE_CONNECTIONS
        self._arrivals = Buckets(most_per_origin / REFILL_SECONDS, burst)
        self._being_refused = 0
        self._encoder = Encoder()

    def open(
        self, carrier: Carrier, caller: Caller, now: float, *, arriving: bool = True
    ) -> Connection | None:
        """None means hang up. Otherwise feed it what arrives, and `release` it once, at the end.

        A socket that is opened again, as a WebSocket, is not `arriving` a second time.
        """
        origin = caller.origin
        if arriving and not self._arrivals.of(origin, now).take(now):
            # Saying why would take the very handshake that is being rationed.
            self._hub.refusals["flood"] += 1
            return None
        refusal = ""
        if self.connections >= self._most:
            refusal = f"the server is full, at {counted(self._most, 'connection')}"
        elif self._by_origin[origin] >= self._most_per_origin:
            most = counted(self._most_per_origin, "connection")
            refusal = f"the server allows {most} from one address"
        if refusal and self._being_refused >= SPARE_CONNECTIONS:
            return None
        connection = Connection(carrier, caller, self._hub, self._encoder, refusal)
        self._count(connection, 1)
        self._hub.connect(connection, now)
        return connection

    def release(self, connection: Connection, now: float) -> None:
        self._count(connection, -1)
        connection.end(now)

    def _count(self, connection: Connection, change: int) -> None:
        if connection.refusal:
            self._being_refused += change
        else:
            self.connections += change
            self._by_origin[connection.origin] += change
            if not self._by_origin[connection.origin]:
                del self._by_origin[connection.origin]

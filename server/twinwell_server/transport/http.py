"""HTTP/1.1, within limits of its own: a GET of what the site has, or a WebSocket on any path."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from http import HTTPStatus
from typing import NamedTuple

import h11
import trio
from wsproto.utilities import ProtocolError as BadUpgradeError

from twinwell_protocol import results_link

from .. import limits
from ..bucket import Bucket, Buckets
from .carrier import Carrier
from .connection import Caller
from .origins import Headers, Proxies, origin_of
from .response import Response, Site, SlowSite, no_site
from .tcp import Tcp
from .websocket import WebSocket

log = logging.getLogger(__name__)

_ALWAYS = {"X-Content-Type-Options": "nosniff", "Vary": "Accept-Encoding"}
_GZIP = re.compile(r"gzip(?!\s*;\s*q=0(\.0*)?$)")
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_NO_UPGRADE = (
    "A request for a WebSocket came without its Upgrade and Connection headers. "
    "The proxy in front of the server must pass both on."
)
_OTHER_PAGE = "Another site's page may not connect. Behind a proxy, set --public-url."


class Upgrade(NamedTuple):
    websocket: WebSocket
    caller: Caller


class _RefusalError(Exception):
    def __init__(self, status: int, why: str, **headers: str) -> None:
        headers |= {"Connection": "close"}
        refusal = Response.not_yet if status in _BUSY else Response.refusal
        self.response = refusal(HTTPStatus(status), why, headers)


def _headers(request: h11.Request) -> Headers:
    headers: dict[str, list[str]] = {}
    for name, line in request.headers:
        items = line.decode("latin-1").lower().split(",")
        headers.setdefault(name.decode(), []).extend(map(str.strip, items))
    return headers


class _Places:
    """How many connections each origin holds."""

    def __init__(self, most: int, whose: str) -> None:
        self._most, self._whose = most, whose
        self._held: Counter[str] = Counter()

    @contextmanager
    def hold(self, origin: str = "") -> Iterator[None]:
        if self._held[origin] >= self._most:
            raise _RefusalError(
                503, f"The server takes {self._most} web connections {self._whose}."
            )
        self._held[origin] += 1
        try:
            yield
        finally:
            self._held[origin] -= 1
            if not self._held[origin]:
                del self._held[origin]


class _Conversation:
    """One socket's requests and responses. Raises OSError or TooSlowError when it is over."""

    def __init__(self, tcp: Tcp, carrier: Carrier) -> None:
        self.gzip = self._head_only = False
        self.headers: Headers = {}  # of the last request
        self._tcp, self._carrier = tcp, carrier
        self._h11 = h11.Connection(h11.SERVER, limits.HTTP_HEAD_BYTES)
        self._parts = 0  # heard since the last request was whole

    @property
    def has_more(self) -> bool:
        return bool(self._h11.trailing_data[0])

    @property
    def wants_websocket(self) -> bool:
        return "sec-websocket-key" in self.headers or "websocket" in self.headers.get("upgrade", ())

    def hear(self, pieces: Iterable[bytes]) -> None:
        for piece in pieces:
            self._parts += 1 + piece.count(b"\n")
            if self._parts > limits.HTTP_HEAD_PARTS:
                raise self._too_long()
            if piece:  # to h11, an empty one is the end
                self._h11.receive_data(piece)

    async def request(self) -> h11.Request:
        self.gzip = self._head_only = False
        try:
            with trio.fail_after(limits.HTTP_REQUEST_SECONDS):
                while not isinstance(request := self._h11.next_event(), h11.Request):
                    self.hear(self._carrier.unwrap(await self._tcp.read()))
            self._parts = 0
            self.headers = _headers(request)
            self.gzip = any(map(_GZIP.match, self.headers.get("accept-encoding", ())))
            self._head_only = request.method == b"HEAD"
            if request.method not in (b"GET", b"HEAD"):
                raise _RefusalError(405, "Only GET and HEAD are served.", Allow="GET, HEAD")
            if not isinstance(self._h11.next_event(), h11.EndOfMessage):
                raise _RefusalError(400, "A request may not have a body.")
        except h11.RemoteProtocolError as error:
            if error.error_status_hint == 431:
                raise self._too_long() from error
            raise _RefusalError(400, "That is not HTTP. A game client starts with TLS.") from error
        # h11 measures only a head that is still unfinished.
        fields = sum(len(name) + len(value) for name, value in request.headers)
        if len(request.target) + fields > limits.HTTP_HEAD_BYTES:
            raise self._too_long()
        return request

    def _too_long(self) -> _RefusalError:
        most = f"{limits.HTTP_HEAD_BYTES} bytes, and {limits.HTTP_HEAD_PARTS} lines and packets"
        return _RefusalError(431, f"A request is at most {most}.")

    def cost(self, response: Response) -> int:
        return 0 if self._head_only else response.body.size(self.gzip)

    async def respond(self, response: Response) -> None:
        headers = {**_ALWAYS, **response.headers}
        headers["Content-Length"] = str(response.body.size(self.gzip))
        if self.gzip:
            headers["Content-Encoding"] = "gzip"
        status, fields = response.status, list(headers.items())
        await self._send(h11.Response(status_code=status, reason=status.phrase, headers=fields))
        with response.body.open(self.gzip) as body:
            while not self._head_only and (piece := body.read(limits.HTTP_PIECE_BYTES)):
                await self._send(h11.Data(data=piece))
        await self._send(h11.EndOfMessage())

    def go_on(self) -> bool:
        if going_on := self._h11.our_state is self._h11.their_state is h11.DONE:
            self._h11.start_next_cycle()
        return going_on

    async def _send(self, event: h11.Event) -> None:
        """Waits for the socket after each piece, which also gives everyone else a turn."""
        if data := self._h11.send(event):
            self._carrier.write(data)
            with trio.fail_after(limits.HTTP_PIECE_SECONDS):
                await self._tcp.flush()


class Http:
    def __init__(
        self,
        site: Site = no_site,
        proxies: Proxies | None = None,
        own_urls: Callable[[], list[str]] = list,
        results: SlowSite | None = None,
    ) -> None:
        """`own_urls` says where our page is, which Host does not if a proxy rewrites it."""
        self.proxies = proxies or Proxies()
        self._site, self._own_urls, self._results = site, own_urls, results
        self._in_all = _Places(limits.HTTP_CONNECTIONS, "in all")
        self._by_origin = _Places(limits.HTTP_PER_ADDRESS, "from one address")
        self._requests = Buckets(*limits.HTTP_REQUEST_RATE)
        self._bytes = Buckets(*limits.HTTP_BYTE_RATE)
        self._warnings = {why: Bucket(*limits.WARNING_RATE) for why in (_NO_UPGRADE, _OTHER_PAGE)}

    async def converse(
        self, tcp: Tcp, carrier: Carrier, peer: str, start: Iterable[bytes], secure: bool = False
    ) -> Upgrade | None:
        """`start` has been read already. Raises OSError or TooSlowError if the client is gone."""
        talk = _Conversation(tcp, carrier)
        proxied = self.proxies.trusts(peer)
        try:
            # A proxy's connection serves many guests, and each holds it for one response.
            whole_time = nullcontext() if proxied else self._by_origin.hold(origin_of(peer))
            with self._in_all.hold(), whole_time:
                talk.hear(start)
                while True:
                    request = await talk.request()
                    caller = self.proxies.guest(peer, talk.headers)
                    guest = caller.origin
                    self._ration(self._requests, guest, 1)
                    if talk.wants_websocket:
                        return Upgrade(self._upgrade(talk, carrier, request), caller)
                    asked_at = self.proxies.asked_at(peer, talk.headers, secure=secure)
                    response = await self._answer(request.target.decode("ascii"), asked_at, guest)
                    with self._by_origin.hold(guest) if proxied else nullcontext():
                        self._ration(self._bytes, guest, talk.cost(response))
                        await talk.respond(response)
                    if not talk.go_on():
                        return None
        except _RefusalError as refusal:
            with trio.move_on_after(1):  # briefly, since it no longer counts against a limit
                await talk.respond(refusal.response)
            return None

    async def _answer(self, target: str, origin: str, guest: str) -> Response:
        if self._results and target.startswith(results_link.PREFIX):
            return await self._results(target, origin, guest)
        return self._site(target, origin)

    def _ration(self, buckets: Buckets, origin: str, amount: int) -> None:
        now = trio.current_time()
        if not buckets.of(origin, now).take(now, amount):
            raise _RefusalError(429, "Your address has asked for too much at once.")

    def _upgrade(self, talk: _Conversation, carrier: Carrier, request: h11.Request) -> WebSocket:
        upgrade, connection = (talk.headers.get(name, ()) for name in ("upgrade", "connection"))
        if "websocket" not in upgrade or "upgrade" not in connection:
            raise self._logged(426, _NO_UPGRADE, Upgrade="websocket")
        hosts = talk.headers.get("host", ())
        ours = {f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts}
        # Browsers always send Origin, and other clients never do.
        if not set(talk.headers.get("origin", ())) <= ours.union(self._own_urls()):
            raise self._logged(403, _OTHER_PAGE)
        if talk.has_more or request.method != b"GET":
            raise _RefusalError(400, "Ask for a WebSocket with GET, and wait for the answer.")
        try:
            return WebSocket(carrier, request)
        except (BadUpgradeError, h11.ProtocolError, UnicodeError) as error:
            raise _RefusalError(400, "That is not a request for WebSocket version 13.") from error

    def _logged(self, status: int, why: str, **headers: str) -> _RefusalError:
        """Also logged: only the host can mend it, and a browser shows nobody the reason."""
        if self._warnings[why].take(trio.current_time()):
            log.warning("refused a WebSocket: %s", why)
        return _RefusalError(status, why, **headers)

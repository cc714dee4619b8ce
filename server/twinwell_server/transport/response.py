"""What a site answers a request with."""

import gzip
import html
import io
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from http import HTTPStatus

from ..limits import HTTP_RETRY_SECONDS

# A browser heeds `Refresh` only for a link with no `#`, and an invitation has one.
_RELOAD = f"setTimeout(() => location.reload(), {HTTP_RETRY_SECONDS}e3 * (0.5 + Math.random()))"
_RELOAD_HASH = b64encode(sha256(_RELOAD.encode()).digest()).decode()
_WAITING = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": f"default-src 'none'; script-src 'sha256-{_RELOAD_HASH}'",
    **dict.fromkeys(("Retry-After", "Refresh"), str(HTTP_RETRY_SECONDS)),
}


class Body:
    """Compressed once and kept only so, since nearly every client takes gzip."""

    def __init__(self, data: bytes) -> None:
        self._size = len(data)
        self._gzipped = gzip.compress(data, compresslevel=6, mtime=0)

    def size(self, gzipped: bool) -> int:
        return len(self._gzipped) if gzipped else self._size

    def open(self, gzipped: bool) -> io.BufferedIOBase:
        stored = io.BytesIO(self._gzipped)
        return stored if gzipped else gzip.GzipFile(fileobj=stored)


@dataclass(frozen=True)
class Response:
    status: HTTPStatus
    body: Body
    headers: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def refusal(status: HTTPStatus, why: str, headers: Mapping[str, str] = {}) -> "Response":
        plain = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
        return Response(status, Body(f"{why}\n".encode()), {**plain, **headers})

    @staticmethod
    def not_yet(status: HTTPStatus, why: str, headers: Mapping[str, str] = {}) -> "Response":
        """A refusal that a browser tries again."""
        page = f"<p>{html.escape(why)} This page will reload by itself.<script>{_RELOAD}</script>"
        return Response.refusal(status, page, {**_WAITING, **headers})


# From a path and query, still percent-encoded, and the origin that they were asked at, if any.
Site = Callable[[str, str], Response]
# The same for what takes time to make, with the address that asks for it.
SlowSite = Callable[[str, str, str], Awaitable[Response]]


def no_site(target: str, origin: str) -> Response:
    why = (
        "This Twinwell server is not open to browsers. Give this link to tetris-client, "
        "or ask the host to start the server with --web."
    )
    return Response.refusal(HTTPStatus.NOT_FOUND, why)

"""What a site answers a request with."""

import gzip
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus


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


Site = Callable[[str], Response]  # from a path, still percent-encoded and with no query


def no_site(path: str) -> Response:
    why = (
        "This Twinwell server is not open to browsers. Give this link to tetris-client, "
        "or ask the host to start the server with --web."
    )
    return Response.refusal(HTTPStatus.NOT_FOUND, why)

"""The fixed list of what is served: the page at every room's path, and files named by content.

Files are in four groups, each in a folder named for its hash: the fetched ones, each of two zips,
and the page's own with `manifest.json`, which lists the others. So a browser may keep every file
for good, and an upgrade costs it only the groups that changed. In `index.html`, a file's name
in double quotes becomes its URL, and after `{origin}` an absolute one, as a chat's preview needs.

The web app manifest is at every room's path too, with the query `app`. Its `start_url` is relative
to that, so a home screen's icon opens the room, and has none of the link's secrets.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from html import escape
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from twinwell_protocol.checks import room_name

from ..transport.response import Body, Response
from .bundle import as_zip, page_files, take_modules
from .bytecode import Bytecode, with_bytecode
from .fetch import Files, read_folder

PREFIX = "/twinwell-files-by-content/"  # wider than any room's name

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self' 'unsafe-inline'",  # xterm.js writes <style> elements, and takes no nonce
    "connect-src 'self'",
    "img-src 'self' data:",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}
_APP = "twinwell.webmanifest"
_ORIGIN = b"{origin}"
_FOR_GOOD = "public, max-age=31536000, immutable"
_NOT_FOUND = Response.refusal(HTTPStatus.NOT_FOUND, "No room or file can have that name.")


def _response(name: str, data: bytes, caching: str) -> Response:
    kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
    # Some proxies add scripts or minify ours, unless told not to.
    headers = {**_HEADERS, "Content-Type": kind, "Cache-Control": f"{caching}, no-transform"}
    if kind == "image/png":
        headers["Cross-Origin-Resource-Policy"] = "cross-origin"  # a chat may show it from here
    return Response(HTTPStatus.OK, Body(data), headers)


def _with_urls(text: bytes, urls: dict[str, str]) -> bytes:
    for name, url in urls.items():
        for start in (b'"', _ORIGIN):
            text = text.replace(start + f'{name}"'.encode(), start + f'{url}"'.encode())
    return text


@lru_cache(maxsize=8)
def _page(html: bytes, origin: str) -> Response:
    """The same for every room, so it tells nothing of any."""
    return _response("index.html", html.replace(_ORIGIN, escape(origin).encode()), "no-cache")


class Site:
    def __init__(self, public_url: Callable[[], str] = str) -> None:
        self._public_url, self._html = public_url, b""
        self._app = _NOT_FOUND
        self._files: dict[str, Response] = {}
        why = "The server is getting the game ready for browsers."
        self._no_page = Response.not_yet(HTTPStatus.SERVICE_UNAVAILABLE, why)

    def answer(self, target: str, origin: str = "") -> Response:
        path, _, query = target.partition("?")
        if file := self._files.get(path):
            return file
        try:
            if room := unquote(path, errors="strict").strip("/ "):
                room_name(room)
        except ValueError:
            return _NOT_FOUND
        if query == "app":
            return self._app
        return _page(self._html, self._public_url() or origin) if self._html else self._no_page

    def give_up(self) -> None:
        why = "The server could not get the files that browsers need; its host can see why."
        self._no_page = Response.refusal(HTTPStatus.SERVICE_UNAVAILABLE, why)

    def load(self, fetched: Path, page: Path, bytecode: Bytecode) -> None:
        """Takes a second, so it belongs on a thread. Raises WebFilesError or OSError."""
        own = page_files(page)
        html, app = own.pop("index.html"), own.pop(_APP)
        files = read_folder(fetched)
        zips = {name: with_bytecode(each, bytecode) for name, each in take_modules(files).items()}
        lock = json.loads(files.pop("pyodide-lock.json")) | {"packages": {}}  # it installs none
        urls = self._add(files)
        for name, modules in zips.items():
            urls |= self._add({name: as_zip(modules)})
        has_sources = any(name.endswith(".py") for each in zips.values() for name in each)
        listed = {name: self._describe(url) for name, url in urls.items()}
        manifest = json.dumps({"files": listed, "lock": lock, "hasSources": has_sources})
        urls |= self._add({**own, "manifest.json": manifest.encode()})
        self._app = _response(_APP, _with_urls(app, urls), "no-cache")
        self._html = _with_urls(html, urls)

    def _add(self, files: Files) -> dict[str, str]:
        digest = sha256()
        for name, data in files.items():
            digest.update(name.encode() + sha256(data).digest())
        urls = {name: f"{PREFIX}{digest.hexdigest()[:16]}/{name}" for name in files}
        for name, url in urls.items():
            self._files[url] = _response(name, files[name], _FOR_GOOD)
        return urls

    def _describe(self, url: str) -> dict[str, str | int]:
        body = self._files[url].body
        return {"url": url, "size": body.size(gzipped=False), "gzipped": body.size(gzipped=True)}

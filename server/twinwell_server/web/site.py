"""The fixed list of what is served: the page at every room's path, and files named by content.

Files are in three groups, each in a folder named for its hash: the fetched ones, the zip of Python,
and the page's own with `manifest.json`, which lists the other two. So a browser may keep every
file for good, and an upgrade costs it only the groups that changed. In `index.html`, a file's name
in double quotes becomes its URL.
"""

import json
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from twinwell_protocol.checks import room_name

from ..transport.response import Body, Response
from .bundle import page_files, python_zip
from .fetch import Files, read_folder

PREFIX = "/twinwell-files-by-content/"  # wider than any room's name

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self' 'unsafe-inline'",  # xterm.js writes <style> elements, and takes no nonce
    "connect-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}
_FOR_GOOD = "public, max-age=31536000, immutable"
_NOT_FOUND = Response.refusal(HTTPStatus.NOT_FOUND, "No room or file can have that name.")


def _response(name: str, data: bytes, caching: str) -> Response:
    kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
    # Some proxies add scripts or minify ours, unless told not to.
    headers = {**_HEADERS, "Content-Type": kind, "Cache-Control": f"{caching}, no-transform"}
    return Response(HTTPStatus.OK, Body(data), headers)


class Site:
    def __init__(self) -> None:
        self._files: dict[str, Response] = {}
        why = "The server is getting the game ready for browsers."
        self._page = Response.not_yet(HTTPStatus.SERVICE_UNAVAILABLE, why)

    def answer(self, path: str) -> Response:
        if file := self._files.get(path):
            return file
        try:
            if room := unquote(path, errors="strict").strip("/ "):
                room_name(room)
        except ValueError:
            return _NOT_FOUND
        return self._page

    def give_up(self) -> None:
        why = "The server could not get the files that browsers need; its host can see why."
        self._page = Response.refusal(HTTPStatus.SERVICE_UNAVAILABLE, why)

    def load(self, fetched: Path, page: Path) -> None:
        """Takes a second, so it belongs on a thread. Raises WebFilesError or OSError."""
        own = page_files(page)
        html = own.pop("index.html")
        files = read_folder(fetched)
        archives = [files.pop(name) for name in list(files) if name.endswith((".zip", ".whl"))]
        urls = self._add(files) | self._add({"python.zip": python_zip(archives)})
        listed = {name: self._describe(url) for name, url in urls.items()}
        urls |= self._add({**own, "manifest.json": json.dumps({"files": listed}).encode()})
        for name, url in urls.items():
            html = html.replace(f'"{name}"'.encode(), f'"{url}"'.encode())
        self._page = _response("index.html", html, "no-cache")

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

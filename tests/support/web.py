"""The page's files, a server that serves them, and plain HTTP and WebSocket clients."""

import http.client
import itertools
import os
import sys
import threading
from contextlib import closing, contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import trio
from filelock import FileLock
from nacl.public import Box, PrivateKey, PublicKey
from wsproto import ConnectionType, WSConnection, events

from tests.support.processes import PATIENCE, Server, run

LOOPBACK = "127.0.0.1"
# Taken before any test moves HOME, since npm and pip keep their mirrors there.
USER_ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith("TWINWELL_")}


@contextmanager
def stand_in_cdn(files):
    """Serves `files` by path. Yields its URL, and a list of the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path not in files:
                self.send_error(404)
                return
            self.send_response(200)
            self.end_headers()
            self.wfile.write(files[self.path])

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}", asked
        finally:
            server.shutdown()


@cache
def _fill():
    folder = Path(sys.prefix, "web-files")
    with FileLock(folder.with_suffix(".lock")), stand_in_cdn({}) as (cdn, _):
        flags = "--fetch-web-files", folder, "--web-cdn", cdn
        return folder, run("tetris-server", *flags, env=USER_ENVIRONMENT)


def web_files():
    """A folder for --web-files, kept in the virtual environment and filled by npm and pip."""
    folder, finished = _fill()
    if finished.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(finished.stderr.strip())
    return folder


def next_line(server, start):
    """The rest of the next line of a `Server`'s output that begins so."""
    watchdog = threading.Timer(PATIENCE, server.process.kill)
    watchdog.start()
    try:
        for line in server.process.stdout:
            server.announcement.append(line.strip())
            if line.startswith(start):
                return line.removeprefix(start).strip()
    finally:
        watchdog.cancel()
    raise AssertionError(f"no {start!r} in {server.announcement}\n{server.log}")


@contextmanager
def web_server(data_dir, *flags, **options):
    """A `Server` whose page is ready. `url` is its address, and `link` what it printed."""
    with Server(data_dir, "--web", "--web-files", web_files(), *flags, **options) as server:
        server.link = next_line(server, "in a browser: ")
        server.url = f"http://{server.address}"
        yield server


def get(port, path="/", method="GET", **headers):
    """The response, with its bytes in `body`."""
    with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=PATIENCE)) as connection:
        connection.request(method, path, None, {k.replace("_", "-"): headers[k] for k in headers})
        response = connection.getresponse()
        response.body = response.read()
        return response


class SealedStream(trio.abc.Stream):
    """The bytes inside a sealed WebSocket, made from docs/protocol.md alone."""

    @staticmethod
    async def open(websocket):
        self, ours = SealedStream(), PrivateKey.generate()
        await websocket.send_all(b"\1" + bytes(ours.public_key))
        self.websocket, self._box = websocket, Box(ours, PublicKey(await websocket.receive_some()))
        self._sent, self._received = itertools.count(), itertools.count()
        return self

    def seal(self, data):
        box = self._box.encrypt(data, b"\0" + next(self._sent).to_bytes(23)).ciphertext
        return len(box).to_bytes(2) + box

    async def send_all(self, data):
        await self.websocket.send_all(self.seal(data))

    async def receive_some(self, max_bytes=None):
        box = await self.websocket.receive_some()
        return box and self._box.decrypt(box, b"\1" + next(self._received).to_bytes(23))

    async def wait_send_all_might_not_block(self):
        await self.websocket.wait_send_all_might_not_block()

    async def aclose(self):
        await self.websocket.aclose()


class RejectedError(Exception):
    pass


class WebSocketStream(trio.abc.Stream):
    """The bytes inside a WebSocket."""

    @staticmethod
    async def open(stream, path="/", host=LOOPBACK, **headers):
        """Raises RejectedError with the status."""
        self = WebSocketStream()
        self.stream, self.socket = stream, WSConnection(ConnectionType.CLIENT)
        extra = [(name.replace("_", "-"), value) for name, value in headers.items()]
        await self.send_event(events.Request(host, path, extra_headers=extra))
        if isinstance(answer := await self.next_event(), events.RejectConnection):
            await stream.aclose()
            raise RejectedError(answer.status_code)
        assert isinstance(answer, events.AcceptConnection)
        return self

    async def send_event(self, event):
        await self.stream.send_all(self.socket.send(event))

    async def next_event(self):
        with trio.fail_after(PATIENCE):
            while not (event := next(self.socket.events(), None)):
                self.socket.receive_data(await self.stream.receive_some() or None)
        return event

    async def send_all(self, data):
        await self.send_event(events.BytesMessage(bytes(data)))

    async def receive_some(self, max_bytes=None):
        while not isinstance(event := await self.next_event(), events.CloseConnection):
            if isinstance(event, events.BytesMessage) and event.data:
                return bytes(event.data)
        return b""

    async def wait_send_all_might_not_block(self):
        await self.stream.wait_send_all_might_not_block()

    async def aclose(self):
        await self.stream.aclose()

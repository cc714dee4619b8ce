"""A stand-in for Discord's webhooks on loopback, made from its documentation."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.processes import PATIENCE

TOKEN = "a-secret-token"
PATH = f"/api/webhooks/42/{TOKEN}?thread_id=7"
SILENCE = "silence"


class Request(NamedTuple):
    path: str
    headers: dict
    post: dict | None


class Chat(ThreadingHTTPServer):
    """`answers` come first, each SILENCE, raw bytes, or a status with its headers and body."""

    def __init__(self, answers):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers, self.requests, self.closing = list(answers), [], threading.Event()
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + PATH

    @property
    def contents(self):
        return [request.post["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat, size = self.server, int(self.headers["Content-Length"] or 0)
        post = json.loads(self.rfile.read(size)) if size else None
        answer = chat.answers.pop(0) if chat.answers else (204, {}, b"")
        chat.requests.append(Request(self.path, dict(self.headers), post))
        if answer == SILENCE:
            chat.closing.wait(PATIENCE)
        elif isinstance(answer, bytes):
            self.wfile.write(answer)
        else:
            status, headers, body = answer
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *arguments):
        pass


@contextmanager
def stand_in_chat(*answers, tls=None):
    with Chat(answers) as chat:
        if tls:
            chat.socket = tls.wrap_socket(chat.socket, server_side=True)
            chat.url = chat.url.replace("http:", "https:")
        threading.Thread(target=chat.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield chat
        finally:
            chat.closing.set()
            chat.shutdown()

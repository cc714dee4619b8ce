"""Real Firefox and WebKitGTK, each with one tab, driven by WebDriver's commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import pytest

from tests.support.browser import START_SECONDS, WatchedTab
from tests.support.processes import wait_until
from tests.support.x11 import Display

LOOPBACK = "127.0.0.1"
_KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c"}
_FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    # Its own traffic goes to a proxy that is not there. Loopback never goes by a proxy.
    "network.proxy.type": 1,
    "network.proxy.http": LOOPBACK,
    "network.proxy.ssl": LOOPBACK,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
_PATHS = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}


class DrivenTab(WatchedTab):
    """Like a `browser.Tab`. `command` takes a command's name and its parameters."""

    errors = ()  # the page shows any of its own

    def __init__(self, command):
        self._command = command

    def open(self, link):
        self._command("Navigate", url=link)

    def run(self, script):
        return self._command("ExecuteScript", script=f"return {script}", args=[])

    @property
    def text(self):
        return self.run("window.twinwell?.screen() || document.body.innerText")

    def send(self, *keys):
        kinds = "keyDown", "keyUp"
        steps = [{"type": kind, "value": _KEYS.get(key, key)} for key in keys for kind in kinds]
        self._command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])


@contextmanager
def _running(program, *flags, **environment):
    if not shutil.which(program):
        pytest.skip(f"needs {program}: see .ci/install-packages")
    process = subprocess.Popen(
        [program, *map(str, flags)],
        env={**os.environ, **environment},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def _reserved_port():
    """Bound but not listening, so that nobody else is given it."""
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind((LOOPBACK, 0))
        yield reserved.getsockname()[1]


@contextmanager
def firefox(folder):
    """Over Marionette, which is built in: JSON, each piece behind its length and a colon."""

    def read():
        length = b"".join(iter(lambda: stream.read(1).strip(b":"), b""))
        return json.loads(stream.read(int(length)))

    def command(name, **parameters):
        data = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        link.sendall(b"%d:%s" % (len(data), data))
        _, _, error, answer = read()
        assert not error, error
        return answer.get("value")

    with _reserved_port() as nowhere:
        proxy = dict.fromkeys(("network.proxy.http_port", "network.proxy.ssl_port"), nowhere)
        lines = (json.dumps(each)[1:-1] for each in (_FIREFOX_PREFERENCES | proxy).items())
        (folder / "user.js").write_text("".join(f"user_pref({line});\n" for line in lines))
        with _running("firefox-esr", "--headless", "--marionette", "--profile", folder):
            told = folder / "MarionetteActivePort"
            port = wait_until(lambda: told.exists() and told.read_text(), "Firefox", START_SECONDS)
            link = socket.create_connection((LOOPBACK, int(port)), START_SECONDS)
            with link, link.makefile("rb") as stream:
                read()
                command("NewSession")
                yield DrivenTab(command)


@contextmanager
def webkit(folder):
    def ask(path, parameters):
        with closing(HTTPConnection(LOOPBACK, port, timeout=START_SECONDS)) as link:
            link.request("POST", path, json.dumps(parameters))
            response = link.getresponse()
            answer = json.load(response)
        assert response.status == 200, answer
        return answer["value"]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb: see .ci/install-packages")
    with Display() as display, _reserved_port() as port:
        flags = f"--host={LOOPBACK}", f"--port={port}"
        alone = {"GIO_USE_PROXY_RESOLVER": "dummy", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        with _running("WebKitWebDriver", *flags, DISPLAY=display.name, HOME=str(folder), **alone):
            wait_until(is_listening, "WebKit's driver")
            session = "/session/" + ask("/session", {"capabilities": {}})["sessionId"]
            yield DrivenTab(lambda name, **given: ask(f"{session}/{_PATHS[name]}", given))

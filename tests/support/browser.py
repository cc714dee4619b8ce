"""Real Chromium, driven over its DevTools pipe.

The usual drivers keep every tab visible and its timers at full speed, which is what a test of a
hidden tab must not have.
"""

import base64
import itertools
import json
import os
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from tests.support.processes import PATIENCE, wait_until
from tests.support.watched import Watched

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
INSECURE_HOST = "twinwell.test"  # loopback, but with none of the trust that browsers give that
START_SECONDS = 4 * PATIENCE
_FLAGS = (
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND,"
    " EXCLUDE 127.0.0.1, EXCLUDE localhost",
)
_OVER_PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
_CODES = {" ": "Space", "?": "Slash"}
_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


class Browser:
    def __init__(self, folder, *flags, inside=()):
        """`inside` starts the command line, as for a network namespace."""
        flags = [*_FLAGS, f"--user-data-dir={folder}", *flags, "--headless"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            [*inside, "sh", "-c", _OVER_PIPES, "sh", CHROMIUM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.events = []
        self._ids, self._answers = itertools.count(1), {}
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._reader.join()
        self.process.stdin.close()
        self.process.stdout.close()

    def ask(self, method, session=None, **params):
        """Returns the answer as a future."""
        request = {"id": next(self._ids), "method": method, "params": params}
        answer = self._answers[request["id"]] = Future()
        request |= {"sessionId": session} if session else {}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        return answer

    def call(self, method, session=None, **params):
        answer = self.ask(method, session, **params).result(START_SECONDS)
        assert "error" not in answer, (method, answer["error"])
        return answer["result"]

    def new_user(self):
        """Storage and a cache that no other tab shares."""
        return self.call("Target.createBrowserContext")["browserContextId"]

    def _read(self):
        rest = b""
        while data := self.process.stdout.read1():
            *whole, rest = (rest + data).split(b"\0")
            for message in map(json.loads, whole):
                if "id" in message:
                    self._answers.pop(message["id"]).set_result(message)
                else:
                    self.events.append(message)


class WatchedTab(Watched):
    """For a class that has `text` and `errors`."""

    patience = START_SECONDS

    def wait_until(self, condition, what="the condition", seconds=PATIENCE):
        try:
            # Each look costs the tab some work, so they are spaced out.
            return wait_until(lambda: condition() or time.sleep(0.04), what, seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}; {self.errors}; it shows:\n{self.text}") from None


class Tab(WatchedTab):
    """Driven like a `terminal.Terminal`, but with keys as `KeyboardEvent.key` names them."""

    def __init__(self, browser, link, *, user=None, size=(1100, 700), script="", window=True):
        self.browser = browser
        where = {"browserContextId": user} if user else {}
        target = browser.call("Target.createTarget", url="about:blank", newWindow=window, **where)
        self.target = target["targetId"]
        attached = browser.call("Target.attachToTarget", targetId=self.target, flatten=True)
        self._session = attached["sessionId"]
        self._modifiers = 0
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.resize(*size)
        self.call("Page.addScriptToEvaluateOnNewDocument", source=script)
        self.call("Page.navigate", url=link)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self.browser.ask("Target.closeTarget", targetId=self.target).result(PATIENCE)

    def ask(self, method, **params):
        return self.browser.ask(method, self._session, **params)

    def call(self, method, **params):
        return self.browser.call(method, self._session, **params)

    def run(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def heard(self, method):
        """The parameters of each such event so far."""
        mine = (each for each in self.browser.events if each.get("sessionId") == self._session)
        return [each["params"] for each in mine if each["method"] == method]

    @property
    def errors(self):
        thrown = [each["exceptionDetails"] for each in self.heard("Runtime.exceptionThrown")]
        printed = self.heard("Runtime.consoleAPICalled")
        logged = [each["entry"] for each in self.heard("Log.entryAdded")]
        return [
            *thrown,
            *(each["args"] for each in printed if each["type"] == "error"),
            *(each["text"] for each in logged if each["source"] == "security"),
        ]

    @property
    def text(self):
        """The game's screen, or what the page says before it. Nothing while it navigates."""
        script = "window.twinwell?.screen() || document.body?.innerText"
        answer = self.browser.ask("Runtime.evaluate", self._session, expression=script)
        return answer.result(START_SECONDS).get("result", {}).get("result", {}).get("value", "")

    def down(self, key, code=None):
        self._modifiers |= _MODIFIERS.get(key, 0)
        types = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        self._key("keyDown", key, code, text="" if self._modifiers & 7 else types)

    def up(self, key, code=None):
        self._modifiers &= ~_MODIFIERS.get(key, 0)
        self._key("keyUp", key, code)

    def send(self, *keys, code=None):
        for key in keys:
            self.down(key, code)
            self.up(key, code)

    def crash(self):
        self.browser.ask("Page.crash", self._session)

    def reload(self):
        """Returns whether the page asked first."""
        asked, loads = "Page.javascriptDialogOpening", "Page.frameNavigated"
        questions, pages = len(self.heard(asked)), len(self.heard(loads))
        self.browser.ask("Page.reload", self._session)
        wait_until(lambda: self.heard(asked)[questions:] or self.heard(loads)[pages:], "a reload")
        if did_ask := bool(self.heard(asked)[questions:]):
            self.call("Page.handleJavaScriptDialog", accept=True)
        wait_until(lambda: self.heard(loads)[pages:], "the new page")
        return did_ask

    def resize(self, width, height, zoom=1):
        size = {"width": width, "height": height, "deviceScaleFactor": zoom}
        self.call("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def _key(self, kind, key, code, **more):
        plain = f"Key{key.upper()}" if len(key) == 1 else key + "Left" * (key in _MODIFIERS)
        code = code or _CODES.get(key, plain)
        more["windowsVirtualKeyCode"] = 13 if key == "Enter" else 0  # or no form is submitted
        self.call(
            "Input.dispatchKeyEvent",
            type=kind,
            key=key,
            code=code,
            modifiers=self._modifiers,
            **more,
        )

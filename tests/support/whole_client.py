"""A whole client, from its keys to its cells, in the test's process and in virtual time."""

import sys
from dataclasses import replace
from typing import NamedTuple

import msgspec

from tests.support.machine import Machine
from tests.support.watched import Watched
from twinwell_client.address import Address
from twinwell_client.browser.whereabouts import Whereabouts
from twinwell_client.cells.keys import Report
from twinwell_client.cli.app import first_screen
from twinwell_client.cli.client import parse_arguments
from twinwell_client.hosting.connection import Plan
from twinwell_client.play.sound import Speaker
from twinwell_client.profile import Profile, settings_file
from twinwell_client.terminal.base import Source, Terminal
from twinwell_client.terminal.decoder import KeyDecoder
from twinwell_client.ui.context import Surroundings
from twinwell_client.ui.screen import Push
from twinwell_client.ui.shell import Shell

_DISK_EVENTS = ("open", "os.scandir", "os.listdir", "os.mkdir", "os.rename", "os.remove")
_running = []  # the clients whose world is running


def _forbid_disk_work_on_the_loop(event, arguments):
    for client in _running if event in _DISK_EVENTS else ():
        if str(arguments[0]).startswith(str(client.profile.folder)):
            assert any(each.runtime.working for each in _running), f"{event} {arguments[0]}"


sys.addaudithook(_forbid_disk_work_on_the_loop)


class Cell(NamedTuple):
    data: str
    style: object


class Launch(NamedTuple):
    flags: list
    password: str
    ready: object
    failed: object


class _Window(Terminal):
    picture = clipboard = None

    def copy(self, text):
        self.clipboard = text

    def show(self, picture):
        self.picture = picture

    def write(self, text):
        pass


class _Launcher:
    """Keeps what it was asked to start."""

    def __init__(self):
        self.servers = []

    def __call__(self, flags, password, ready, failed):
        self.servers.append(Launch(flags, password, ready, failed))
        return lambda: None


class WholeClient(Machine, Watched):
    """Takes the command's arguments, and is driven like a `terminal.Terminal`."""

    patience = 60

    page = None

    def __init__(self, world, folder, *arguments, size=(80, 24), depth="none", launches=True):
        super().__init__(world)
        options = parse_arguments(list(map(str, arguments)))
        self.profile = Profile(folder, folder / "config.toml")
        settings, _ = settings_file.load(self.profile.config)
        settings = replace(settings, name=options.name or settings.name)
        self.window = _Window(*size, depth, unicode=True)
        self.launcher = _Launcher() if launches else None
        self.ended = []  # with the error, or None
        self._decoder = KeyDecoder()
        around = Surroundings(
            self.runtime,
            self.window,
            self.profile,
            self.connect,
            self.launcher,
            Speaker(),
            self.page,
        )
        self.shell = Shell(around, settings, self.ended.append)
        self.shell.do(Push(self._first_screen(options, settings)))
        self.shell.handle(Report.REDRAW)
        world.whole_clients.append(self)
        self.wait(0.01)

    @property
    def text(self):
        return str(self.window.picture)

    @property
    def cells(self):
        return [[Cell(*cell) for cell in row] for row in self.window.picture.rows]

    @property
    def session(self):
        return self.shell.context.connection.session

    def send(self, *keys):
        for event in self._decoder.feed("".join(keys)) + self._decoder.flush():
            self.handle(event)

    def handle(self, event):
        self._guarded(self.shell.handle, event)
        self.wait(0.0001)

    def wait(self, seconds):
        self._guarded(self.world.run, seconds)

    def wait_until(self, condition, what="the condition", seconds=60):
        for _ in range(int(seconds / 0.05)):
            if value := condition():
                return value
            self.wait(0.05)
        raise AssertionError(f"gave up waiting for {what}; the screen shows:\n{self.text}")

    def _first_screen(self, options, settings):
        return first_screen(options, settings)(self.shell.context)

    def _guarded(self, act, argument):
        _running[:] = self.world.whole_clients
        try:
            act(argument)
        finally:
            _running.clear()


class _Page(NamedTuple):
    server: Address
    lacks: tuple = ()

    def ask_for_file(self, suffix, most_bytes, chosen):
        pass

    def download(self, name, data):
        pass

    def share(self, text, link):
        pass


class WholeTab(WholeClient):
    """With a tab's surroundings, as if by a link to this room. `noted` is from before a reload."""

    def __init__(self, world, folder, room, *, host="server", name="ada", noted="", **link):
        self.page = _Page(Address(host, scheme="http"))
        self._link, self._noted = Plan(name, self.page.server._replace(room=room), **link), noted
        super().__init__(world, folder, "--name", name, launches=False)
        self.window.held_keys, self.window.source = True, Source("the browser")

    def close(self):
        """With no goodbye."""
        if connection := self.shell.context.connection:
            connection.end(on_purpose=False)
            self.wait(0.01)
        self.kill()

    def reloaded(self):
        place = self._whereabouts.look()
        self.close()
        noted = msgspec.json.encode(place).decode()
        return WholeTab(self.world, self.profile.folder, place.room, noted=noted)

    def wait(self, seconds):
        super().wait(seconds)
        if not self.killed:
            self._whereabouts.look()  # as a tab does whenever it wakes

    def _first_screen(self, options, settings):
        self._whereabouts = Whereabouts(self.shell, self._link, self._noted)
        return self._whereabouts.home

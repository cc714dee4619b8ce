"""Running the screens in a tab. Every public method is called by the page."""

import gc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack

import msgspec

from twinwell_protocol import checks

from ..address import Address
from ..cells.keys import Event, Report
from ..errors import ClientError
from ..hosting.connection import Plan
from ..net.link import Link, Receiver
from ..profile import Profile, settings_file
from ..profile.settings import Settings
from ..terminal.decoder import KeyDecoder
from ..ui.context import Surroundings
from ..ui.intents import Intents, Notify
from ..ui.screen import Push
from ..ui.shell import Shell
from .host import Host
from .keyboard import Keyboard
from .link import SocketListener
from .runtime import TabRuntime
from .speaker import TabSpeaker
from .terminal import TabTerminal
from .whereabouts import Place, Whereabouts

_PROFILE = Profile(Path("/profile"), Path("/profile/config.toml"))  # the page keeps this folder
_NO_STORAGE = "this browser is not storing anything, so your name and settings will not last"


class Visit(TypedDict):
    """What the link and the name field say."""

    origin: str
    room: str
    name: str
    password: str
    room_password: str
    player_key: str
    ready: bool
    watch: bool
    place: str  # as it was remembered, if the page has been reloaded


class _Page:
    def __init__(self, host: Host, server: Address) -> None:
        self._host, self.server = host, server

    def ask_for_file(self, suffix: str, most_bytes: int, chosen: Callable[[bytes], object]) -> None:
        self._host.ask_for_file(suffix, most_bytes, lambda data: chosen(data.to_bytes()))

    def download(self, name: str, data: bytes) -> None:
        self._host.download(name, data)


class App:
    def __init__(self, host: Host) -> None:
        self._host, self._runtime = host, TabRuntime(host)
        self._terminal, self._keyboard, self._decoder = TabTerminal(host), Keyboard(), KeyDecoder()
        self._terminal.key_caps = self._keyboard.caps
        self._remembered: tuple[str, str, Place] | None = None

    @staticmethod
    def fault_in_name(name: str) -> str:
        try:
            checks.player_name(name)
        except ValueError as error:
            return f"That will not do: {error}."
        return ""

    def start(self, **visit: Unpack[Visit]) -> None:
        host, runtime, server = self._host, self._runtime, Address.parse(visit["origin"])
        stored, warnings = _stored_settings()
        settings = replace(stored, name=checks.player_name(visit["name"]))
        speaker, page = TabSpeaker(host, runtime), _Page(host, server)
        around = Surroundings(runtime, self._terminal, _PROFILE, self._dial, None, speaker, page)
        self._shell = Shell(around, settings, self._ended)
        room = visit["room"] and checks.room_name(visit["room"])
        plan = Plan(
            settings.name,
            server._replace(room=room),
            password=visit["password"],
            room_password=visit["room_password"],
            ready=visit["ready"] and not visit["watch"],
            watch=visit["watch"],
            player_key=visit["player_key"],
        )
        self._whereabouts = Whereabouts(self._shell, plan, visit["place"])
        intents: list[Intents] = [Push(self._whereabouts.home)]
        intents += [Notify(f"warning: {each}") for each in warnings[:1]]
        self._shell.do(intents)
        gc.freeze()  # or each full collection would walk every module
        gc.enable()

    def wake(self) -> None:
        self._runtime.wake()
        self._remember()

    def key_down(self, code: str, value: str, modifiers: str, repeat: bool) -> bool:
        """Whether the key is ours."""
        held = modifiers.split()
        if "meta" in held:
            self.lose_keys()  # macOS reports no releases while Command is down
        controls = {} if self._terminal.typing else self._shell.context.settings.keys
        return self._handle(self._keyboard.press(code, value, held, controls, repeat=repeat))

    def key_up(self, code: str) -> None:
        self._handle(self._keyboard.release(code))

    def learn_key(self, code: str, value: str) -> None:
        self._keyboard.learn(code, value)

    def lose_keys(self) -> None:
        self._keyboard.release_all()
        self._handle(Report.FOCUS_LOST)

    def feed(self, text: str) -> None:
        """What xterm.js itself sends, such as a paste or the work of an input method."""
        for event in self._decoder.feed(text) + self._decoder.flush():
            if isinstance(event, Event):
                self._handle(event)

    def resize(self, columns: int, rows: int) -> None:
        self._terminal.width, self._terminal.height = columns, rows
        self._terminal.painter.forget()
        self._handle(Report.REDRAW)

    def warn_of_storage(self) -> None:
        self._shell.do(Notify(_NO_STORAGE))

    def is_playing(self) -> bool:
        connection = self._shell.context.connection
        return bool(connection and connection.session.round and connection.session.round.playing)

    def screen(self) -> str:
        return str(self._terminal.picture or "")

    def _dial(self, address: Address, receiver: Receiver) -> Link:
        return self._host.dial(SocketListener(address, receiver))

    def _handle(self, event: Event | None) -> bool:
        if event is not None:
            self._shell.handle(event)
        return event is not None

    def _remember(self) -> None:
        name, place = self._shell.context.settings.name, self._whereabouts.look()
        password = self._whereabouts.home.plan.password
        before, self._remembered = self._remembered, (name, password, place)
        if self._remembered != before:
            self._host.remember(name, password, place.room, msgspec.json.encode(place).decode())
        if before and before[0] != name:
            self._host.offer_name(name)

    def _ended(self, error: ClientError | None) -> None:
        raise error or AssertionError("a tab's home screen has no way out")


def _stored_settings() -> tuple[Settings, list[str]]:
    if not _PROFILE.config.exists():
        return Settings(), []  # without the wait for a parser
    try:
        return settings_file.load(_PROFILE.config)
    except ClientError as error:  # nobody can edit the file, so it must not keep them out
        return Settings(), [str(error)]

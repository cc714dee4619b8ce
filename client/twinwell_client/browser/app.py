"""Running the screens in a tab. Every public method is called by the page."""

import gc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack

import msgspec

from twinwell_protocol import checks
from twinwell_protocol.text import cut, tidy

from ..address import Address
from ..cells.keys import Report
from ..drawing.windows import SNUG_SIZES
from ..errors import ClientError
from ..hosting.connection import Plan
from ..net.link import Link, Receiver
from ..profile import Profile, settings_file
from ..profile.settings import Settings
from ..screens.home import lazy_screens
from ..ui.context import Context, Surroundings
from ..ui.intents import Notify, Quit
from ..ui.screen import Push, Screen
from ..ui.shell import Shell
from .host import Host
from .inputs import Inputs
from .keyboard import Keyboard
from .link import Buffer, SocketListener
from .preloader import Preloader
from .runtime import TabRuntime
from .speaker import TabSpeaker
from .terminal import TabTerminal
from .whereabouts import Place, Whereabouts

_PROFILE = Profile(Path("/profile"), Path("/profile/config.toml"))  # the page keeps this folder
_DOOR_SECONDS = 1.0  # only a link that takes longer is worth a screen of "Connecting"
_NAME_COLUMNS = 60  # of a file's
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
    director: bool
    race: str  # the query, if it names a solo game
    place: str  # as it was remembered, if the page has been reloaded


class _Page:
    def __init__(self, host: Host, server: Address) -> None:
        self._host, self.server, self.lacks = host, server, tuple(host.lacks)

    def ask_for_file(self, suffix: str, most_bytes: int, chosen: Callable[[bytes], object]) -> None:
        self._host.ask_for_file(suffix, most_bytes, lambda data: chosen(data.to_bytes()))

    def download(self, name: str, data: bytes) -> None:
        self._host.download(name, data)

    def share(self, text: str, link: str) -> None:
        self._host.share(text, link)


class App:
    def __init__(self, host: Host) -> None:
        self._host, self._runtime = host, TabRuntime(host)
        self._terminal, self._keyboard = TabTerminal(host), Keyboard()
        self._terminal.key_caps = self._keyboard.caps
        self._preloader = Preloader(self._runtime, self._is_free, host.keep_bytecode)
        self._remembered: tuple[str, str, Place] | None = None
        self._whereabouts: Whereabouts | None = None  # only of a tab that plays
        self._dropped: tuple[str, bytes] | None = None  # a file, until there is a quiet moment
        self._awake = False
        self._veiled: bool | None = None

    @staticmethod
    def fault_in_name(name: str) -> str:
        try:
            checks.player_name(name)
        except ValueError as error:
            return f"That will not do: {error}."
        return ""

    def start(self, **visit: Unpack[Visit]) -> None:
        server = Address.parse(visit["origin"])
        context, warnings = self._make_shell(server, visit["name"])
        room = visit["room"] and checks.room_name(visit["room"])
        plan = Plan(
            context.settings.name,
            server._replace(room=room),
            password=visit["password"],
            room_password=visit["room_password"],
            ready=visit["ready"] and not visit["watch"],
            watch=visit["watch"],
            player_key=visit["player_key"],
            director=visit["director"],
        )
        if plan.director:
            first = lazy_screens.online(context, plan, Quit)
        else:
            self._whereabouts = Whereabouts(
                self._shell, plan, visit["place"], to_race=bool(visit["race"])
            )
            first = self._whereabouts.home
        self._begin(first, warnings)
        if self._whereabouts and visit["race"]:
            self._shell.do(self._whereabouts.home.start_race(visit["race"]))

    def show_replay(self, origin: str, name: str, data: Buffer, path: str, moment: str) -> None:
        """In place of `start`. It never dials the server."""
        from ..screens.replays.linked import LinkedReplay

        context, warnings = self._make_shell(Address.parse(origin), name)
        screen = LinkedReplay(context, data.to_bytes(), origin + path, moment, self._leave)
        self._begin(screen, warnings)

    def wake(self) -> None:
        self._runtime.wake()
        if self._has_arrived():
            self._open_door()
        if self._whereabouts:
            self._remember(self._whereabouts)
        if self._dropped and self._is_free():
            self._import(*self._dropped)
        self.inputs.deck.keep_up()
        self._preloader.look()
        if self._awake != (awake := self._needs_screen()):
            self._awake = awake
            self._host.keep_awake(awake)
        if self._veiled != (veiled := self._shell.context.settings.hide_secrets):
            self._veiled = veiled
            self._host.hide_secrets(veiled)

    def take_file(self, name: str, data: Buffer) -> None:
        """One that was dropped on the page."""
        self._dropped = name, data.to_bytes()
        self.wake()

    def come_back(self) -> None:
        """The page is in sight again."""
        if self._whereabouts:
            self._shell.do(self._whereabouts.home.retry_lost_link())

    @staticmethod
    def snug_sizes() -> str:
        return msgspec.json.encode([(scale, *size) for scale, size in SNUG_SIZES.items()]).decode()

    def resize(self, columns: int, rows: int, finger_rows: int) -> None:
        terminal = self._terminal
        terminal.width, terminal.height, terminal.finger_rows = columns, rows, finger_rows
        terminal.painter.forget()
        self._shell.handle(Report.REDRAW)

    def warn_of_storage(self) -> None:
        self._shell.do(Notify(_NO_STORAGE))

    def is_playing(self) -> bool:
        connection = self._shell.context.connection
        return bool(connection and connection.session.round and connection.session.round.playing)

    def screen(self) -> str:
        return str(self._terminal.picture or "")

    def _make_shell(self, server: Address, name: str) -> tuple[Context, list[str]]:
        """Returns any warnings about the settings too."""
        host, runtime = self._host, self._runtime
        stored, warnings = _stored_settings()
        speaker, page = TabSpeaker(host), _Page(host, server)
        around = Surroundings(runtime, self._terminal, _PROFILE, self._dial, None, speaker, page)
        self._shell = Shell(around, replace(stored, name=checks.player_name(name)), self._ended)
        self.inputs = Inputs(self._shell, runtime, self._keyboard, host.show_deck)
        return self._shell.context, warnings

    def _begin(self, first: Screen, warnings: list[str]) -> None:
        self._shell.do([Push(first), *(Notify(f"warning: {each}") for each in warnings[:1])])
        self._runtime.call_at(self._runtime.now() + _DOOR_SECONDS, self._open_door)
        gc.freeze()  # or each full collection would walk every module
        gc.enable()

    def _open_door(self) -> None:
        if self._terminal.is_covered:
            self._terminal.is_covered = False
            self._host.open_door()
            self._shell.refresh()

    def _is_free(self) -> bool:
        """Whether a dialog would disturb no game, and not be swept away by our arrival."""
        return self._has_arrived() and not (self._shell.stack[-1].is_playing or self.is_playing())

    def _has_arrived(self) -> bool:
        connection = self._shell.context.connection
        session = connection and connection.session
        return not session or bool(session.room or (session.online and not session.joining))

    def _import(self, name: str, data: bytes) -> None:
        from ..screens.settings.coming_over import import_dropped

        self._dropped = None
        self._shell.do(import_dropped(self._shell.stack[-1], cut(tidy(name), _NAME_COLUMNS), data))

    def _leave(self) -> None:
        """The page's own function could not be a binding's act, since it has no hash."""
        self._host.leave()

    def _dial(self, address: Address, receiver: Receiver) -> Link:
        return self._host.dial(SocketListener(address, receiver))

    def _needs_screen(self) -> bool:
        """Also while a round may start at any moment."""
        if self._shell.stack[-1].is_playing or self._shell.stack[-1].bare:
            return True
        if not (connection := self._shell.context.connection):
            return False
        session = connection.session
        in_round = session.round and not session.round.result
        in_tournament = session.tournament and not session.tournament.finished
        return bool(in_round or in_tournament or (session.me and session.me.ready))

    def _remember(self, whereabouts: Whereabouts) -> None:
        name, place = self._shell.context.settings.name, whereabouts.look()
        password = whereabouts.home.plan.password
        before, self._remembered = self._remembered, (name, password, place)
        if self._remembered != before:
            self._host.remember(name, password, place.room, msgspec.json.encode(place).decode())
        if before and before[0] != name:
            self._host.offer_name(name)

    def _ended(self, error: ClientError | None) -> None:
        raise error or AssertionError("a tab's home screen has no way out")


def _stored_settings() -> tuple[Settings, list[str]]:
    try:
        return settings_file.load(_PROFILE.config)
    except ClientError as error:  # nobody can edit the file, so it must not keep them out
        return Settings(), [str(error)]

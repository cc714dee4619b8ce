"""The first screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from secrets import token_hex
from typing import TYPE_CHECKING

from twinwell_protocol.limits import DEFAULT_ROOM

from ...address import Address
from ...cells.canvas import Canvas, Row
from ...controls.control import Control
from ...drawing.lettering import large, medium_in_colours
from ...drawing.lists import list_height
from ...drawing.page import Area, draw_box, draw_centred, draw_page
from ...errors import ClientError
from ...hosting.connection import Connection, Plan
from ...invitation import Invitation
from ...profile import recent
from ...solo.modes import DAILY
from ...solo.race import Race
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Message
from ...ui.intents import Intents, Notify, WakeAt, Work
from ...ui.menu import Item, Menu
from ...ui.screen import Push, Screen
from ..first_question import FirstQuestion, look_for_first_start
from . import lazy_screens
from .backdrop import Backdrop
from .pickers import bot_picker, server_picker

if TYPE_CHECKING:
    from ...profile.hosting import Hosting

_TITLE, _TITLE_COLOURS = "TWINWELL", "TZOSIJLL"
_MENU_WIDTH = 62
_ROWS_FOR_LARGE_TITLE = 40
_ANY_PORT = "--port=0"


class Home(Menu):
    about = "Versus Tetris for friends. One of you hosts, and the others follow the invitation."
    label_width = 12
    escape_means = "quit"

    def __init__(self, context: Context, plan: Plan, first: Plan | None = None) -> None:
        """It begins by carrying out `first`."""
        super().__init__(context)
        self.plan, self._first = plan, first  # in a tab, `plan` leads back to the last room
        self._typed = ""  # as an address to join, until that has worked
        self._followed: tuple[Connection, int] | None = None
        self._backdrop = Backdrop(context.now)
        self._recent: list[Address] = []
        self._question = FirstQuestion(context)
        self._lost: tuple[Message, Plan] | None = None

    def more_bindings(self) -> list[Binding]:
        meaning = self.unhinted("tutorial") if self._question.is_open else ""
        tutorial = on("t", meaning, lambda: Push(lazy_screens.tutorial(self.context)))
        return [*self._question.bindings(), tutorial]

    def opened(self) -> Intents:
        return (
            Push(self._online(self._first)) if self._first else look_for_first_start(self.context)
        )

    def bindings(self) -> list[Binding]:
        in_tab = self.context.page_server is not None  # which only its browser can close
        return [each for each in super().bindings() if not (in_tab and "escape" in each.acts)]

    def uncovered(self) -> Intents:
        self._backdrop.wake(self.context.now)
        return Work(partial(recent.newest_first, self.context.profile.recent), self._note_recent)

    def items(self) -> list[Item]:
        context = self.context

        def item(label: str, about: str, screen: Callable[[], Screen]) -> Item:
            return Item(label, about, enter=lambda: Push(screen()))

        host = item("Host a game", "and get an invitation for friends", self._host_form)
        bot = item(
            "Play a bot", "at one of ten levels", lambda: bot_picker(context, self._play_bot)
        )
        join = item(
            "Join a game",
            "at a friend's address",
            lambda: server_picker(context, self._recent, self._join, self._typed),
        )
        if address := self.plan.address:
            where = f"in the room {address.room or DEFAULT_ROOM}"
            join = item("Join a game", where, partial(self._online, self.plan))
        if context.may_launch:
            online = [host, join, bot]
        else:
            online = [join, bot] if context.page_server else [join]
        return [
            *online,
            item(
                "Solo",
                "sprint, marathon, ultra, dig and more",
                partial(lazy_screens.solo, context, context.page_server and self._play_daily),
            ),
            item("Replays", "of your games", partial(lazy_screens.replays, context)),
            item("Settings", "keys, handling and looks", partial(lazy_screens.settings, context)),
        ]

    def start_race(self, query: str) -> Intents:
        """For a link that names a solo game."""
        try:
            race = Race.from_query(query)
        except ValueError as error:
            return Push(Message(self.context, "That link will not do", f"{error}."))
        if race.mode is DAILY:
            return self._play_daily()
        return Push(lazy_screens.race(self.context, race))

    def retry_lost_link(self) -> Intents:
        """For a tab that gave up while nobody was looking."""
        if not self._lost:
            return None
        message, plan = self._lost
        return [message.back(), Push(self._online(plan))]

    def control(self, control: Control) -> Intents:
        self._backdrop.wake(self.context.now)
        return super().control(control)

    def lose_keys(self) -> None:
        self._backdrop.sleep()

    def tick(self) -> Intents:
        connection = self.context.connection
        # Under a round we tick at every frame, and seldom with a change.
        if connection and (latest := (connection, connection.session.changes)) != self._followed:
            self._followed = latest
            if connection.session.online:
                self._typed = ""
                if self.plan.address and not connection.bot_level:
                    self.plan = connection.way_back(self.plan)
        waking = WakeAt(self._backdrop.tick(self.context.now)) if self._shows_backdrop else None
        return [waking, None if self.covered else self._question.tick()]

    def draw(self, canvas: Canvas) -> None:
        theme = self.theme
        area = draw_page(canvas, theme, "Twinwell", self.context.settings.name, self.hints())
        if self._shows_backdrop:
            self._backdrop.draw(canvas, theme, area)
        area = self._question.draw(canvas, area)
        title, width = self._title(area), min(_MENU_WIDTH, canvas.width - 2)
        height = list_height(theme, self.entries(width - 4)) + 2
        height = min(height, area.height - len(title) - 1)
        top = area.y + (area.height - len(title) - height - 1) // 3
        outer = Area((canvas.width - width) // 2, top + len(title) + 1, width, height)
        draw_centred(canvas, area, top, title)
        menu = draw_box(canvas, theme, outer, "", "versus Tetris for friends", airy=False)
        self.draw_items(canvas, menu, with_note=False)

    def _title(self, area: Area) -> list[Row]:
        """As large as leaves room for the menu."""
        theme = self.theme
        title = large(_TITLE, _TITLE_COLOURS, theme)
        spare = area.height - list_height(theme, self.entries(_MENU_WIDTH)) - 3
        if area.width >= 2 * len(title[0]) and area.height >= _ROWS_FOR_LARGE_TITLE:
            return [[cell for cell in row for _ in range(2)] for row in title for _ in range(2)]
        if area.width >= len(title[0]) and spare >= len(title):
            return title
        return medium_in_colours(_TITLE, _TITLE_COLOURS, theme)

    @property
    def _shows_backdrop(self) -> bool:
        return self.theme.effects and not self.theme.plain

    def _note_recent(self, addresses: list[Address]) -> None:
        self._recent = addresses

    def _host_form(self) -> Screen:
        from .host_form import HostForm

        return HostForm(self.context, self._host, self.plan.password)

    def _host(self, choice: "Hosting") -> Intents:
        return Push(self._online(replace(self.plan, server_flags=choice.server_flags)))

    def _join(self, invitation: Invitation, typed: str) -> Intents:
        self._typed = typed
        return Push(self._online(self.plan, invitation))

    def _play_bot(self, level: int) -> Intents:
        return Push(self._online(self.plan.against_bot(level, f"bot-{token_hex(4)}")))

    def _play_daily(self) -> Intents:
        """On the page's server, so that it counts at once, or else without."""

        def alone(error: ClientError) -> Intents:
            if self._followed and self._followed[0].session.token:  # it did connect, and has ended
                return self._explain(self.plan, error)
            return [Push(lazy_screens.daily(self.context)), Notify(f"not connected: {error}")]

        plan = replace(self.plan, name=self.context.settings.name, to_lobby=True, daily=True)
        return Push(lazy_screens.online(self.context, plan, alone))

    def _online(self, plan: Plan, invitation: Invitation | None = None) -> Screen:
        plan = replace(plan, name=self.context.settings.name)
        plan = plan.accepting(invitation) if invitation else plan
        return lazy_screens.online(self.context, plan, partial(self._explain, plan))

    def _explain(self, plan: Plan, error: ClientError) -> Intents:
        if error.code == "server" and "port" in str(error) and _ANY_PORT not in plan.server_flags:
            return [
                Notify(f"trying a free port, since {str(error).partition(';')[0]}"),
                Push(self._online(replace(plan, server_flags=[*plan.server_flags, _ANY_PORT]))),
            ]
        message = Message(self.context, "Not connected", str(error), self._forget_lost_link)
        if error.code == "lost":
            self._lost = message, plan if plan.bot_level else self.plan
        return Push(message)

    def _forget_lost_link(self) -> None:
        self._lost = None

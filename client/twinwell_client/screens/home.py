"""The first screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from twinwell_protocol.checks import password

from ..address import Address
from ..drawing.lettering import large
from ..drawing.widgets import Area, Hint, draw_page
from ..errors import ClientError
from ..terminal.canvas import Canvas, cells
from ..visit import Plan
from .dialogs import Message, Prompt
from .menu import Item, Menu
from .online import Online
from .pickers import bot_picker, mode_picker, server_picker
from .replay_lists import OwnReplays
from .screen import Screen
from .settings import SettingsScreen
from .shell import Shell

_MENU_WIDTH = 58


class Home(Menu):
    about = "Versus Tetris for friends. One of you hosts, and the others type the command shown."
    label_width = 12

    def __init__(self, shell: Shell, plan: Plan) -> None:
        super().__init__(shell)
        self._plan = plan

    def hints(self) -> list[Hint]:
        return [("↑ ↓", "move"), ("Enter", "choose"), ("Esc", "quit")]

    def items(self) -> list[Item]:
        shell = self.shell

        def item(label: str, about: str, screen: Callable[[], Screen]) -> Item:
            return Item(label, about, enter=lambda: shell.push(screen()))

        return [
            item("Host a game", "and get a command for friends to type", self._online),
            item("Join a game", "at a friend's address", lambda: server_picker(shell, self._join)),
            item("Play a bot", "at one of ten levels", lambda: bot_picker(shell, self._play_bot)),
            item("Solo", "sprint, marathon, ultra, dig and more", lambda: mode_picker(shell)),
            item("Replays", "of your games", lambda: OwnReplays(shell)),
            item("Settings", "keys, handling and looks", lambda: SettingsScreen(shell)),
        ]

    def draw(self, canvas: Canvas, now: float) -> None:
        theme = self.theme
        area = draw_page(canvas, theme, "Twinwell", self.shell.settings.name, self.hints())
        top = area.y + (area.height - 15) // 2
        for y, row in enumerate(large("TWINWELL", "TZOSIJLL", theme), top):
            canvas.centre(y, row)
        canvas.centre(top + 6, cells("versus Tetris for friends", theme.muted))
        self.draw_items(canvas, Area((canvas.width - _MENU_WIDTH) // 2, top + 8, _MENU_WIDTH, 9))

    def _join(self, address: Address) -> None:
        self.shell.push(self._online(replace(self._plan, address=address)))

    def _play_bot(self, level: int) -> None:
        self.shell.push(self._online(replace(self._plan, bot_level=level, watch=False)))

    def _online(self, plan: Plan | None = None) -> Screen:
        plan = replace(plan or self._plan, name=self.shell.settings.name)
        return Online(self.shell, plan, partial(self._explain, plan))

    def _explain(self, plan: Plan, error: ClientError) -> None:
        if error.code == "password":

            def retry(text: str) -> None:
                self.shell.push(self._online(replace(plan, password=password(text))))

            question = "That was not the password." if plan.password else "This server has one."
            self.shell.push(Prompt(self.shell, "Password", question, retry, secret=True))
        elif error.code == "server" and not plan.server_flags and not plan.bot_level:
            self.shell.notify(f"trying a free port, since {str(error).partition(';')[0]}")
            self.shell.push(self._online(replace(plan, server_flags=["--port=0"])))
        else:
            self.shell.push(Message(self.shell, "Not connected", str(error)))

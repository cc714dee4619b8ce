"""The first screen, and the short lists that lead from it into a game."""

from dataclasses import replace
from functools import partial

from .. import recent
from ..address import Address
from ..arguments import password
from ..drawing.lettering import large
from ..drawing.widgets import Area, Hint, draw_dialog, draw_page, paragraph
from ..drawing.words import BOT_LEVELS, achievement
from ..errors import ClientError
from ..solo.bests import read_bests
from ..solo.modes import MODES
from ..terminal.canvas import Canvas, cells
from ..visit import Plan
from .dialogs import Prompt
from .menu import Item, Menu
from .online import Online
from .replay_lists import OwnReplays
from .screen import Screen
from .settings import SettingsScreen
from .shell import Shell
from .solo import SoloScreen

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
        return [
            Item("Host a game", "and get a command for friends to type", enter=self.go_online),
            Item("Join a game", "at a friend's address", enter=self._join),
            Item("Play a bot", "at one of ten levels", enter=lambda: shell.push(_Bots(self))),
            Item(
                "Solo",
                "sprint, marathon, ultra, dig and more",
                enter=lambda: shell.push(_Modes(shell)),
            ),
            Item("Replays", "of your games", enter=lambda: shell.push(OwnReplays(shell))),
            Item(
                "Settings",
                "keys, handling and looks",
                enter=lambda: shell.push(SettingsScreen(shell)),
            ),
        ]

    def draw(self, canvas: Canvas, now: float) -> None:
        theme = self.theme
        area = draw_page(canvas, theme, "Twinwell", self.shell.settings.name, self.hints())
        top = area.y + (area.height - 15) // 2
        for y, row in enumerate(large("TWINWELL", "TZOSIJLL", theme), top):
            canvas.centre(y, row)
        canvas.centre(top + 6, cells("versus Tetris for friends", theme.muted))
        self.draw_items(canvas, Area((canvas.width - _MENU_WIDTH) // 2, top + 8, _MENU_WIDTH, 9))

    def go_online(self, address: Address | None = None, bot_level: int | None = None) -> None:
        self._visit(
            replace(self._plan, name=self.shell.settings.name, address=address, bot_level=bot_level)
        )

    def ask_address(self) -> None:
        question = "The address that the host gave you, such as 192.168.1.20:10420."
        self.shell.push(
            Prompt(self.shell, "Join", question, lambda t: self.go_online(Address.parse(t)))
        )

    def _join(self) -> None:
        if recent.newest_first():
            self.shell.push(_Servers(self))
        else:
            self.ask_address()

    def _visit(self, plan: Plan) -> None:
        self.shell.push(Online(self.shell, plan, partial(self._explain, plan)))

    def _explain(self, plan: Plan, error: ClientError) -> None:
        if error.code == "password":

            def retry(text: str) -> None:
                self._visit(replace(plan, password=password(text)))

            question = "That was not the password." if plan.password else "This server has one."
            self.shell.push(Prompt(self.shell, "Password", question, retry, secret=True))
        elif error.code == "server" and not plan.server_flags and not plan.bot_level:
            self._visit(replace(plan, server_flags=["--port=0"]))  # the usual port may be taken
        else:
            self.shell.push(_Failure(self.shell, str(error)))


class _Failure(Screen):
    overlay = True

    def __init__(self, shell: Shell, text: str) -> None:
        super().__init__(shell)
        self._text = text

    def draw(self, canvas: Canvas, now: float) -> None:
        rows = paragraph(self._text, self.theme.text)
        draw_dialog(canvas, self.theme, "Not connected", rows, self.hints())

    def press(self, name: str, now: float) -> None:
        if name == "enter":
            self.back()


class _Servers(Menu):
    title = "Join a game"

    def __init__(self, home: Home) -> None:
        super().__init__(home.shell)
        self._home = home

    def items(self) -> list[Item]:
        known = [
            Item(str(a), enter=partial(self._home.go_online, a)) for a in recent.newest_first()
        ]
        return [*known, Item("Another address…", enter=self._home.ask_address)]


class _Bots(Menu):
    title = "Play a bot"
    label_width = 10

    def __init__(self, home: Home) -> None:
        super().__init__(home.shell)
        self._home = home

    def items(self) -> list[Item]:
        return [
            Item(f"Level {level}", summary, enter=partial(self._home.go_online, None, level))
            for level, summary in BOT_LEVELS.items()
        ]


class _Modes(Menu):
    title = "Solo"
    label_width = 10

    def items(self) -> list[Item]:
        bests = read_bests()
        return [
            Item(
                name,
                mode.summary,
                f"Your best: {achievement(bests[name], mode.ranked_by)}" if name in bests else "",
                partial(self._play, name),
            )
            for name, mode in MODES.items()
        ]

    def _play(self, name: str) -> None:
        self.shell.push(SoloScreen(self.shell, MODES[name]))

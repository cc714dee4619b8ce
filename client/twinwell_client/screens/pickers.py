"""The short lists that lead from the home screen into a game."""

from collections.abc import Callable
from functools import partial

from .. import recent
from ..address import Address
from ..drawing.words import achievement
from ..solo.bests import read_bests
from ..solo.modes import MODES, Mode
from .bot_levels import BOT_LEVELS
from .dialogs import Prompt
from .menu import Item, Menu
from .screen import Screen
from .shell import Shell
from .solo import SoloScreen


class Picker(Menu):
    label_width = 10

    def __init__(self, shell: Shell, title: str, items: Callable[[], list[Item]]) -> None:
        super().__init__(shell)
        self.title, self._items = title, items

    def items(self) -> list[Item]:
        return self._items()


def server_picker(shell: Shell, join: Callable[[Address], None]) -> Screen:
    def prompt() -> Screen:
        question = "The address that the host gave you, such as 192.168.1.20:10420."
        return Prompt(shell, "Join", question, lambda text: join(Address.parse(text)))

    def items() -> list[Item]:
        known = [Item(str(each), enter=partial(join, each)) for each in recent.newest_first()]
        return [*known, Item("Another address…", enter=lambda: shell.push(prompt()))]

    return Picker(shell, "Join a game", items) if recent.newest_first() else prompt()


def bot_picker(shell: Shell, play: Callable[[int], None]) -> Screen:
    items = [Item(f"Level {n}", about, enter=partial(play, n)) for n, about in BOT_LEVELS.items()]
    return Picker(shell, "Play a bot", lambda: items)


def mode_picker(shell: Shell) -> Screen:
    def item(mode: Mode, best: int | None) -> Item:
        note = "" if best is None else f"Your best: {achievement(best, mode.ranked_by)}"
        return Item(mode.name, mode.summary, note, lambda: shell.push(SoloScreen(shell, mode)))

    def items() -> list[Item]:
        bests = read_bests()  # each time, since a game may just have changed them
        return [item(mode, bests.get(name)) for name, mode in MODES.items()]

    return Picker(shell, "Solo", items)

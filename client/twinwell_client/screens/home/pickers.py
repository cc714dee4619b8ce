"""The short lists that lead from the home screen into a game."""

from collections.abc import Callable
from functools import partial

from ...address import Address
from ...cells.veil import veil
from ...invitation import Invitation
from ...ui.context import Context
from ...ui.dialogs import Prompt
from ...ui.intents import Intents
from ...ui.menu import Item, Picker
from ...ui.screen import Push, Screen
from ..online.bot_levels import BOT_LEVELS


def server_picker(
    context: Context, recent: list[Address], join: Callable[[Invitation, str], Intents], typed: str
) -> Screen:
    def accept(text: str) -> Intents:
        return join(Invitation.parse(text), text)

    def prompt() -> Screen:
        example = "" if veil else " such as 192.168.1.20:10420"
        question = f"Paste the host's invitation, or type an address{example}."
        return Prompt(context, "Join", question, accept, typed)

    known = [Item(str(each), enter=partial(join, Invitation(each), "")) for each in recent]
    another = Item("Another address…", enter=lambda: Push(prompt()))
    return Picker(context, "Join a game", [*known, another]) if known else prompt()


def bot_picker(context: Context, play: Callable[[int], Intents]) -> Screen:
    items = [Item(f"Level {n}", about, enter=partial(play, n)) for n, about in BOT_LEVELS.items()]
    return Picker(context, "Play a bot", items)

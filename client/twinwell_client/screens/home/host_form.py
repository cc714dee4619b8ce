"""The few questions before a server is started."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from twinwell_protocol.checks import password
from twinwell_system.server_password import ServerPassword, made_up

from ...cells.veil import MASK, veil
from ...errors import ClientError
from ...profile import hosting
from ...profile.hosting import Hosting
from ...ui.bindings import Binding
from ...ui.context import Context
from ...ui.dialogs import Prompt
from ...ui.intents import Intents, Notify, Work
from ...ui.menu import Item, Menu, stepped
from ...ui.screen import Push

_REACH = {
    "computer": ("this computer", "Nobody else can reach it. For trying things out."),
    "network": ("my network", "Friends on your Wi-Fi, cable or VPN."),
    "internet": ("the internet", "Friends anywhere, by the invitation."),
}
_THROUGH = {
    "router": ("my router", "It is asked to open the port. Browsers elsewhere need the tunnel."),
    "tunnel": ("a tunnel", "An https link through Cloudflare. It needs cloudflared installed."),
}
_BROWSERS = {
    True: ("yes", "By a link, with nothing installed. The first time, this fetches their files."),
    False: ("no", "Friends need Twinwell installed."),
}
_FOR_EVERYONE = "Everyone needs it, and the invitation has it."
_FOR_OUTSIDERS = "The invitation has it. Friends on your network or VPN need only the address."


class HostForm(Menu):
    title = "Host a game"
    about = "Your answers are kept for next time. The server closes when you leave."
    enter_means = "start"

    def __init__(
        self, context: Context, start: Callable[[Hosting], Intents], given_password: str
    ) -> None:
        super().__init__(context)
        self._start, self._given_password = start, given_password
        self._choice: Hosting | None = None
        self._password: ServerPassword | None = None  # None until the server has made one
        self._new_password: ServerPassword | None = None
        self.apply = self._submit

    def opened(self) -> Intents:
        def start_afresh(error: ClientError) -> Intents:
            self._choice = Hosting()
            return Notify(str(error))

        return Work(partial(hosting.load, self.context.profile), self._take, start_afresh)

    def bindings(self) -> list[Binding]:
        # Until the last answers are read, Enter must not start a server more open than they say.
        return super().bindings()[0 if self._choice else -1 :]

    def items(self) -> list[Item]:
        if (choice := self._choice) is None:
            return []

        def pick(label: str, field: str, values: dict[Any, tuple[str, str]]) -> Item:
            step = partial(self._step, field, list(values))
            return Item(label, *values[getattr(choice, field)], self._submit, step)

        return [
            pick("Who can reach it", "reach", _REACH),
            *([pick("Through", "through", _THROUGH)] if choice.reach == "internet" else []),
            pick("Browsers may join", "browsers", _BROWSERS),
            self._password_item(choice),
            Item(
                "Port",
                str(choice.port),
                "If it is in use, a free one is taken.",
                self._ask_port,
                verb="edit",
            ),
            Item("Start", enter=self._submit),
        ]

    def _password_item(self, choice: Hosting) -> Item:
        if self._given_password:
            return Item("Password", "from the command line", _FOR_EVERYONE, self._submit)
        kept = self._new_password or self._password
        for_everyone = choice.reach == "internet" or (kept and kept.chosen)
        note = _FOR_EVERYONE if for_everyone else _FOR_OUTSIDERS
        shown = "made for you" if not kept else MASK if veil else kept.text
        return Item("Password", shown, note, self._ask_password, verb="edit")

    def _take(self, stored: tuple[Hosting, ServerPassword | None]) -> None:
        self._choice, self._password = stored

    def _change(self, **changes: Any) -> None:
        self._choice = replace(self._choice or Hosting(), **changes)

    def _step(self, field: str, values: Sequence[Any], direction: int) -> None:
        self._change(**{field: stepped(values, getattr(self._choice, field), direction)})

    def _ask_password(self) -> Intents:
        def accept(text: str) -> None:
            self._new_password = ServerPassword(password(text), True) if text.strip() else made_up()

        question = "One that everyone will need. Or leave it empty, to have a new one made."
        return Push(Prompt(self.context, "Password", question, accept))

    def _ask_port(self) -> Intents:
        def accept(text: str) -> None:
            if not (text.strip().isdecimal() and int(text) < 2**16):
                raise ValueError("a port is a number from 1 to 65535, or 0 for any that is free")
            self._change(port=int(text))

        return Push(Prompt(self.context, "Port", "The usual one is 10420.", accept, public=True))

    def _submit(self) -> Intents:
        choice = self._choice or Hosting()
        save = partial(hosting.save, self.context.profile, choice, self._new_password)

        def start(_: object) -> Intents:
            return [self.back(), self._start(choice)]

        # The server reads the password as it starts, so a new one must be there first.
        return Work(save, start) if self._new_password else [Work(save), start(None)]

"""Sets of a room's options that a player keeps on the server, by name."""

from collections.abc import Callable
from functools import partial

from twinwell_engine import Rules, RulesError
from twinwell_protocol import messages as m
from twinwell_protocol.checks import room_name

from ...drawing.words import room_summary
from ...net.session import Session
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Confirm, Prompt
from ...ui.intents import Intents, Send
from ...ui.menu import Item
from ...ui.screen import Push
from ..asking import AskingMenu


class SavedOptionsMenu(AskingMenu):
    title = "Saved options"
    about = "They are yours, in any room on this server. A password is never saved with them."
    label_width = 25

    def __init__(
        self,
        context: Context,
        session: Session,
        options: m.RoomOptions,
        use: Callable[[m.RoomOptions], None],
    ) -> None:
        super().__init__(context, session, m.AskSavedOptions())
        self._options, self._use = options, use

    def items(self) -> list[Item]:
        question = "A name for these options. One that you have used is replaced."
        ask = Prompt(self.context, "Save", question, self._save, public=True)
        items = [Item("Save these as…", "", room_summary(self._options), partial(Push, ask))]
        if (saved := self.session.records.saved_options) is None:
            return [*items, Item(self.waiting_text)]
        return items + [self._item(name, options) for name, options in saved.items()]

    def more_bindings(self) -> list[Binding]:
        bindings = super().more_bindings()
        names = ["", *(self.session.records.saved_options or ())]
        if name := names[min(self.cursor.index, len(names) - 1)]:
            forget = partial(Send, m.SaveOptions(name))
            question = Confirm(self.context, "Forget these options?", name, "forget", forget)
            bindings.append(on("f delete", "forget", partial(Push, question)))
        return bindings

    def _item(self, name: str, options: m.RoomOptions) -> Item:
        try:
            Rules.from_data(options.rules)
        except RulesError:
            return Item(name, "needs a newer Twinwell")
        return Item(name, room_summary(options), "", partial(self._choose, options), verb="use")

    def _save(self, name: str) -> Intents:
        return Send(m.SaveOptions(room_name(name), self._options))

    def _choose(self, options: m.RoomOptions) -> Intents:
        self._use(options)
        return self.back()

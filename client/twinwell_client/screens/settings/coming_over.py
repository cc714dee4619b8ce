"""For a player from TETR.IO or Jstris: their handling and keys, and the rules that they know."""

from collections.abc import Iterator

from msgspec.structs import replace

from twinwell_engine import Rules
from twinwell_protocol import messages as m

from ...controls.control import Device
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Intents, Notify, Send
from ...ui.menu import Item
from ...ui.screen import Push, Screen
from .importing import ImportMenu, ImportReport
from .key_tester import KeyTester
from .rows import SettingRows


class ComingOver(ImportMenu):
    title = "From TETR.IO or Jstris"
    about = "All of this is in Settings too."
    escape_means = "done"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._rows = SettingRows(context)

    def opened(self) -> Intents:
        return _take_up_league(self.context, self._rows)

    def more_bindings(self) -> list[Binding]:
        tester = on("k", "key tester", lambda: Push(KeyTester(self.context)))
        return [tester] if self.context.device is Device.KEYS else []

    def items(self) -> list[Item]:
        rows, settings = self._rows, self.context.settings
        items = self.ways_to_import()
        if self.context.device is Device.KEYS:
            has_them = settings.preset == "guideline"
            note = "With no file: arrows, Z, X, A and C, with Shift to hold and Ctrl to turn."
            if self.context.plain_keys_only:
                note += " This terminal cannot report Shift or Ctrl."
            value, other = ("on", "arrows") if has_them else ("off", "guideline")
            items.append(
                Item("Shift and Ctrl keys", value, note, change=lambda _: rows.use_preset(other))
            )
        items += map(rows.setting, ("das_ms", "arr_ms", "soft_drop_factor", "rules"))
        return [*items, Item("Done", "", self.about, self.back)]


def import_dropped(top: Screen, name: str, data: bytes) -> Intents:
    """A file that is dropped on the page also answers the question of a first start."""
    context = top.context

    def kept() -> Intents:
        if isinstance(top, ImportMenu):
            return top.finish()
        was_asked, context.bookmarks.is_first_start = context.bookmarks.is_first_start, False
        return _take_up_league(context, SettingRows(context)) if was_asked else None

    return Push(ImportReport(context, lambda: (name, data), kept))


def _take_up_league(context: Context, rows: SettingRows) -> Iterator[Intents]:
    """For the rooms that they make, and for this one if they host it and nobody chose its rules."""
    yield rows.change(rules="league")
    league, connection = context.settings.room_rules, context.connection
    if not (connection and (room := connection.session.room)):
        return
    present = Rules.from_data(room.options.rules)
    has_begun = room.playing or room.tournament or any(each.wins for each in room.members)
    is_fresh = not (room.options.rules or connection.plan.rules or has_begun)
    if connection.session.is_host and is_fresh:
        yield Send(m.Configure(replace(room.options, rules=league.to_data())))
        yield Notify("this room now plays league, as on TETR.IO")
    elif present.preset != league.preset:
        yield Notify(f"this room plays {present.preset}; its host can choose league in its options")

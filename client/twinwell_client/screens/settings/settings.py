"""Keys, handling and looks, with a well to try them in."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from twinwell_engine import Well
from twinwell_protocol.track import Track

from ...cells.canvas import Canvas, Window, cells
from ...cells.keys import Paste
from ...cells.scene import Part, drawn_now
from ...controls.control import Control, Device
from ...drawing.arena import arena, lay_out, main_well
from ...drawing.guide import guide_rows
from ...drawing.layout import panel_size
from ...drawing.page import draw_page
from ...drawing.panel import WellView, side_panel
from ...drawing.windows import USUAL_SIZE
from ...profile.keys import PRESETS
from ...profile.settings import Settings
from ...solo.game import SoloGame
from ...solo.modes import MODES
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Intents, WakeAt
from ...ui.menu import Item, Menu
from ...ui.playable_well import PlayableWell
from ...ui.screen import Push
from .devices import PadMenu, TouchMenu
from .key_tester import KeyTester
from .rows import SettingRows

_COMMON = ("das_ms", "arr_ms", "soft_drop_factor")
_MORE_HANDLING = (
    *("das_cut_ms", "initial_turn", "initial_hold", "direction_resets_das", "soft_drop_first"),
    *("drop_guard", "key_poll", "win32_input"),
)
_THE_REST = (
    *("theme", "volume", "rules", "ghost", "effects", "large_wells", "hide_secrets"),
    *("keep_megabytes", "colors", "characters"),
)


def _idle_settings(context: Context) -> set[str]:
    """Those that do nothing here. One that has been changed is shown, to be changed back."""
    idle = {"key_poll", "win32_input"} - {context.key_source.setting}
    if context.page_server:
        idle |= {"colors", "characters"}
    return {name for name in idle if getattr(context.settings, name) == getattr(Settings, name)}


class SettingsScreen(Menu):
    title = "Settings"
    has_well = True
    label_width = 17
    enter_means = "set"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        where = "this browser" if context.page_server else context.profile.config
        self.about = f"Saved as you go, in {where}."
        self._rows, self._idle = SettingRows(context), _idle_settings(context)
        self._trying = False
        self._game = SoloGame(Track(Well(MODES["zen"].rules(), 1)), context.now)
        self._game.pause(context.now)
        self._playable = PlayableWell(context, lambda: self._game)

    @property
    def is_playing(self) -> bool:
        return self._trying

    def bindings(self) -> list[Binding]:
        if self._trying:
            return [*self._playable.moves(), on("tab escape", "settings", self.lose_keys)]
        return super().bindings()

    def more_bindings(self) -> list[Binding]:
        tester = on("k", "key tester", lambda: Push(KeyTester(self.context)))
        return [on("tab", "try", self._try), *([tester] if Device.KEYS in self._devices else [])]

    def items(self) -> list[Item]:
        first, *others = map(self._device_row, self._devices)

        def more_handling() -> list[Item]:
            return [*self._settings(_MORE_HANDLING), *others]

        return [
            self._rows.name(),
            *self._settings(_COMMON),
            first,
            Item(
                "Import…",
                "from TETR.IO",
                "Take your handling and keys from its export.",
                self._open_import,
                verb="open",
            ),
            Item(
                "More handling…",
                "DCD, IRS, IHS",
                "The finer points of how a piece moves.",
                group=more_handling,
            ),
            Item(
                "Looks and more…",
                "theme, sound, rules",
                "Also replays, and secrets on a stream.",
                group=partial(self._settings, _THE_REST),
            ),
        ]

    def tick(self) -> Intents:
        if not self._trying:
            return None
        return [self._playable.tick(), WakeAt(self._game.advance(self.context.now))]

    def scene(self, window: Window) -> Iterator[Part]:
        theme = self.theme
        view = WellView(self._game.track, self._playable.effects, "Try it")
        if window.width < USUAL_SIZE.width:  # room for the menu or the well
            if self._trying:
                layout = lay_out(*window, 0, theme.large)
                yield main_well(layout, view.track.well, view.effects, theme)
                yield from arena(layout, theme, view, [], guide_rows(theme, *self.hints()))
            else:
                yield drawn_now(window, partial(self._draw_menu, spare=0))
            return
        scale = 2 if theme.large and window.width >= 140 and window.height >= 46 else 1
        width, height = panel_size(scale, with_aside=False)
        how = self.context.wording.press("tab", "try").removeprefix("Press ")
        if not self._trying and self.context.device is not Device.TOUCH:  # which has a button
            view.banner = [cells(f"{how} to try", theme.accent)]
        x, y = window.width - width + 1, max(0, window.height - height) // 2
        yield from side_panel(x, y, view, theme, scale)
        yield drawn_now(window, partial(self._draw_menu, spare=width - 1))

    def control(self, control: Control) -> Intents:
        return (
            self._playable.take(control, self.press) if self._trying else super().control(control)
        )

    def lose_keys(self) -> None:
        self._trying = False
        self._playable.handling.release_all()
        self._game.pause(self.context.now)

    def paste(self, paste: Paste) -> Intents:
        from .importing import import_pasted

        return None if self._trying else import_pasted(self.context, paste)

    @property
    def _devices(self) -> list[Device]:
        """Those that have been used, with any keyboard first."""
        return [each for each in Device if each in {self.context.device, *self.context.devices}]

    def _device_row(self, device: Device) -> Item:
        settings = self.context.settings
        if device is Device.KEYS:
            value = settings.preset if settings.keys == PRESETS[settings.preset] else "your own"
            return Item("Keys…", value, "A preset, or a key for each move.", group=self._rows.keys)
        menu, value, note = {
            Device.TOUCH: (TouchMenu, settings.scheme, "Buttons or gestures, side and size."),
            Device.PAD: (PadMenu, "", "Its buttons and stick."),
        }[device]
        return Item(f"{menu.title}…", value, note, partial(self._open, menu), verb="open")

    def _open_import(self) -> Intents:
        from .importing import ImportMenu  # late, since a room imports this screen

        return Push(ImportMenu(self.context))

    def _open(self, menu: Callable[[Context, Callable[..., Intents]], Menu]) -> Intents:
        return Push(menu(self.context, self._rows.change))

    def _settings(self, names: Sequence[str]) -> list[Item]:
        return [self._rows.setting(name) for name in names if name not in self._idle]

    def _draw_menu(self, canvas: Canvas, spare: int) -> None:
        area = draw_page(canvas, self.theme, self.heading, "", self.hints(), spare)
        self.draw_items(canvas, area)

    def _try(self) -> None:
        self._trying = True
        self._game.resume(self.context.now)

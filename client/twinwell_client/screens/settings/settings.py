"""Keys, handling and looks, with a well to try them in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from twinwell_engine import FPS, Well
from twinwell_protocol.checks import player_name
from twinwell_protocol.track import Track

from ...cells.canvas import Canvas, Window, cells
from ...cells.keys import label
from ...cells.scene import Part, drawn_now
from ...controls.control import Control, Device
from ...drawing.arena import arena, lay_out, main_well
from ...drawing.guide import guide_rows
from ...drawing.layout import USUAL_SIZE, panel_size
from ...drawing.page import draw_page
from ...drawing.panel import WellView, side_panel
from ...play.handling import DROP_GUARD_FRAMES
from ...profile import settings_file
from ...profile.keys import CONTROLS, PRESETS, rebound
from ...profile.settings import IN_FRAMES, OPTIONS, read_time, time_text
from ...solo.game import SoloGame
from ...solo.modes import MODES
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Confirm, Prompt
from ...ui.intents import Configure, Intents, Notify, WakeAt, Work
from ...ui.menu import Item, Menu, shown, stepped
from ...ui.playable_well import PlayableWell
from ...ui.screen import Push
from ...ui.wording import KeyWording
from .devices import PadMenu, TouchMenu
from .key_prompt import KeyPrompt
from .key_tester import KeyTester

_HALF_FRAMES = [round(n * 500 / FPS) for n in range(61)]
_GUARD_TIME = time_text(round(DROP_GUARD_FRAMES * 1000 / FPS))
_NEED_HELD_KEYS = (
    *IN_FRAMES,
    *(
        "direction_resets_das",
        "soft_drop_factor",
        "soft_drop_first",
        "initial_turn",
        "initial_hold",
    ),
)
# Each setting's label, its note, and the values to step through if not all that it may have.
_ROWS: dict[str, tuple[str, str, Sequence[Any] | None]] = {
    "das_ms": ("Delay (DAS)", "How long a held key waits before it repeats.", _HALF_FRAMES),
    "arr_ms": (
        "Repeat (ARR)",
        "Between repeats. 0 goes straight to the wall.",
        [0, 5, 10, 17, 25, 33, 42, 50, 67, 83, 100],
    ),
    "das_cut_ms": ("DAS cut (DCD)", "Repeats pause after a turn or a new piece.", _HALF_FRAMES),
    "direction_resets_das": ("Reversal resets", "Off keeps the DAS charge when you reverse.", None),
    "soft_drop_factor": ("Soft drop speed", "Times gravity. 0 goes straight to the floor.", None),
    "soft_drop_first": ("Soft drop first", "Drop before moving sideways, within a frame.", None),
    "initial_turn": ("Initial turn", "A turn key that is held acts as the piece appears.", None),
    "initial_hold": ("Initial hold", "A hold key that is held acts as the piece appears.", None),
    "drop_guard": (
        "Drop guard",
        f"Ignore a hard drop for {_GUARD_TIME} after a piece locks by itself.",
        None,
    ),
    "key_poll": ("Key poll", "Ask X11 or macOS whether a key that you play is still down.", None),
    "win32_input": ("win32-input-mode", "Held keys in WSL, Konsole and ssh from Windows.", None),
    "theme": ("Theme", "colorblind tells pieces apart by pattern.", None),
    "colors": ("Colours", "", None),
    "characters": ("Characters", "", None),
    "ghost": ("Ghost", "Show where the piece will land.", None),
    "effects": ("Effects", "Flashes, call-outs and attacks in flight.", None),
    "large_wells": ("Large wells", "Enlarge the wells when the window allows.", None),
    "hide_secrets": (
        "Hide secrets",
        "For a stream: no password, key or address is shown. Copying still works.",
        None,
    ),
    "volume": (
        "Volume",
        "Of the sound effects. 0 is silence.",
        range(0, 101, 10),
    ),
    "keep_megabytes": (
        "Replays, MB",
        "The oldest go first. 0 saves no new ones.",
        [0, 10, 50, 100, 500, 1000],
    ),
    "preset": ("Key preset", "Choosing one resets every key below.", None),
}
_FOR_TERMINALS = ("key_poll", "win32_input")


class SettingsScreen(Menu):
    has_well = True
    label_width = 17
    enter_means = "set"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        where = "this browser" if context.page_server else context.profile.config
        self.about = f"Saved as you go, in {where}."
        self._saved = context.settings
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
        return [on("tab", "try", self._try), tester]

    def items(self) -> list[Item]:
        settings = self.context.settings
        in_tab = self.context.page_server is not None
        by_keys = self.context.device is Device.KEYS
        note = "Enter sets the key, → adds another, ← takes the last away." if by_keys else ""
        return [
            Item("Name", settings.name, "From your next connection.", self._ask_name),
            *(self._devices() if in_tab else ()),
            *(self._item(key) for key in _ROWS if not (in_tab and key in _FOR_TERMINALS)),
            *(
                Item(
                    text,
                    self._keys_of(control) or "none",
                    note,
                    partial(self._ask_key, control, ()),
                    partial(self._add_or_remove_key, control),
                )
                for control, text in CONTROLS.items()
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

    def _devices(self) -> Iterator[Item]:
        for menu, note in (
            (TouchMenu, "Buttons or gestures, side and size."),
            (PadMenu, "Its buttons and stick."),
        ):
            yield Item(f"{menu.title}…", "", note, partial(self._open, menu))

    def _open(self, menu: type[TouchMenu | PadMenu]) -> Intents:
        return Push(menu(self.context, self._change))

    def _keys_of(self, control: str) -> str:
        """On the keyboard, whatever is in use."""
        keys = KeyWording(self.context.settings, self.context.key_caps).shown_keys
        return " ".join(map(label, keys[control]))

    def _draw_menu(self, canvas: Canvas, spare: int) -> None:
        self.draw_items(canvas, draw_page(canvas, self.theme, "Settings", "", self.hints(), spare))

    def _item(self, name: str) -> Item:
        text, note, _ = _ROWS[name]
        value, step = getattr(self.context.settings, name), partial(self._step, name)
        if name in _NEED_HELD_KEYS and not self.context.held_keys:
            note += " Needs held keys: see K."
        if name in IN_FRAMES:
            return Item(text, time_text(value), note, partial(self._ask_time, name), step, "type")
        return Item(text, shown(value), note, change=step)

    def _try(self) -> None:
        self._trying = True
        self._game.resume(self.context.now)

    def _change(self, **changes: Any) -> Intents:
        settings = replace(self.context.settings, **changes)
        self._playable.handling.settings = settings

        def save() -> None:
            settings_file.save(self.context.profile.config, self._saved, settings)
            self._saved = settings

        return [Configure(settings), Work(save, failed=lambda error: Notify(f"not saved: {error}"))]

    def _step(self, name: str, direction: int) -> Intents:
        settings = self.context.settings
        value = stepped(_ROWS[name][2] or OPTIONS[name].values, getattr(settings, name), direction)
        if name != "preset":
            return self._change(**{name: value})
        switch = partial(self._change, preset=value, keys=PRESETS[value])
        if settings.keys == PRESETS[settings.preset]:
            return switch()
        text = "The keys that you have set yourself would be replaced."
        return Push(Confirm(self.context, f"Use the {value} keys?", text, "replace", switch))

    def _ask_time(self, name: str) -> Intents:
        def accept(text: str) -> Intents:
            return self._change(**{name: read_time(name, text)})

        question = "In milliseconds, as in 100, or in frames, as in 6f."
        return Push(Prompt(self.context, _ROWS[name][0], question, accept, public=True))

    def _ask_name(self) -> Intents:
        def accept(text: str) -> Intents:
            return self._change(name=player_name(text))

        name = self.context.settings.name
        return Push(Prompt(self.context, "Name", "What others see.", accept, name, public=True))

    def _add_or_remove_key(self, control: str, direction: int) -> Intents:
        keys = self.context.settings.keys
        if direction > 0:
            return self._ask_key(control, keys[control])
        fewer = keys[control][:-1]
        return self._change(keys={**keys, control: fewer}) if fewer else None

    def _ask_key(self, control: str, keeping: tuple[str, ...]) -> Intents:
        def bind(key: str) -> Iterator[Intents]:
            before = self.context.settings.keys
            yield self._change(keys=rebound(before, control, keeping, key))
            for other in (other for other in CONTROLS if other != control and key in before[other]):
                now_has = self._keys_of(other) or "no key"
                yield Notify(f"{CONTROLS[other]} had that key, and now has {now_has}")

        return Push(KeyPrompt(self.context, CONTROLS[control], bind))

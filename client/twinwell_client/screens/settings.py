"""Keys, handling and looks, with a well to try them in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from twinwell_engine import Well
from twinwell_protocol.checks import player_name
from twinwell_protocol.track import Track

from ..drawing.panel import WellView, draw_side_panel, panel_size
from ..drawing.widgets import Hint, draw_dialog, draw_page, paragraph
from ..errors import ClientError
from ..settings import file
from ..settings.bindings import CONTROLS, PRESETS, key_name, rebound
from ..settings.values import OPTIONS
from ..solo.game import SoloGame
from ..solo.modes import MODES
from ..terminal.canvas import Canvas, cells
from ..terminal.keys import Key, Phase, label
from .dialogs import Confirm, Prompt
from .hands import Hands
from .menu import Item, Menu, shown, stepped
from .screen import NEVER, Screen
from .shell import Shell

# Each setting's label, its note, and the values to step through if not all that it may have.
_ROWS: dict[str, tuple[str, str, Sequence[Any] | None]] = {
    "das_ms": (
        "Delay (DAS), ms",
        "How long a held key waits before it repeats.",
        [round(n * 25 / 3) for n in range(61)],
    ),
    "arr_ms": (
        "Repeat (ARR), ms",
        "Between repeats. 0 goes straight to the wall.",
        [0, 5, 10, 17, 25, 33, 42, 50, 67, 83, 100],
    ),
    "soft_drop_factor": ("Soft drop speed", "Times gravity. 0 goes straight to the floor.", None),
    "drop_guard": ("Drop guard", "Ignore a hard drop just after a piece locks by itself.", None),
    "theme": ("Theme", "colorblind tells pieces apart by pattern.", None),
    "colors": ("Colours", "", None),
    "characters": ("Characters", "", None),
    "ghost": ("Ghost", "Show where the piece will land.", None),
    "effects": ("Effects", "Flashes for clears, attacks, garbage and danger.", None),
    "large_wells": ("Large wells", "Double the wells when the window allows.", None),
    "volume": (
        "Volume",
        "Effects need the sound extra. 0 also silences the bell.",
        range(0, 101, 10),
    ),
    "keep_megabytes": (
        "Replays, MB",
        "The oldest go first. 0 saves no new ones.",
        [0, 10, 50, 100, 500, 1000],
    ),
    "preset": ("Key preset", "Choosing one resets every key below.", None),
}


class SettingsScreen(Menu):
    has_well = True
    label_width = 17

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.about = f"Saved as you go, in {shell.config_path}."
        self._saved = shell.settings
        self._trying = False
        self._game = SoloGame(Track(Well(MODES["zen"].rules(), 1)), perf_counter())
        self._game.pause(perf_counter())
        self._hands = Hands(shell, lambda: self._game)
        self._game.on_events = lambda events: self._hands.observe(events, perf_counter())

    def hints(self) -> list[Hint]:
        if self._trying:
            return [*self._hands.hints(), ("Tab", "settings")]
        return [
            ("↑ ↓", "move"),
            ("← →", "change"),
            ("Enter", "set"),
            ("Tab", "try"),
            ("Esc", "back"),
        ]

    def items(self) -> list[Item]:
        settings = self.shell.settings
        unused = (
            "" if self.shell.console.key_release else " Needs a terminal with held keys: see ?."
        )
        return [
            Item("Name", settings.name, "From your next connection.", self._ask_name),
            *(
                Item(
                    text,
                    shown(getattr(settings, name)),
                    note + unused * (name in ("das_ms", "arr_ms", "soft_drop_factor")),
                    change=partial(self._step, name),
                )
                for name, (text, note, _) in _ROWS.items()
            ),
            *(
                Item(
                    text,
                    " ".join(map(label, settings.keys[control])) or "none",
                    "Enter sets the key, → adds another, ← takes the last away.",
                    partial(self._ask_key, control, ()),
                    partial(self._add_or_remove_key, control),
                )
                for control, text in CONTROLS.items()
            ),
        ]

    def tick(self, now: float) -> float:
        return min(self._hands.tick(now), self._game.advance(now)) if self._trying else NEVER

    def draw(self, canvas: Canvas, now: float) -> None:
        width, height = panel_size(1, with_aside=False)
        area = draw_page(canvas, self.theme, "Settings", "", self.hints(), spare=width - 1)
        self.draw_items(canvas, area)
        view = WellView(self._game.track, self._hands.effects, "Try it")
        view.banner = [] if self._trying else [cells("Tab to try", self.theme.accent)]
        draw_side_panel(
            canvas,
            area.x + area.width + 1,
            max(0, canvas.height - height) // 2,
            view,
            self.theme,
            1,
        )

    def key(self, key: Key, now: float) -> None:
        switches = ("tab", "escape") if self._trying else ("tab",)
        if key.phase is Phase.PRESS and key.name in switches:
            if self._trying:
                self.lose_keys()
            else:
                self._trying = True
                self._game.resume(now)
        elif self._trying:
            self._hands.key(key, now)
        else:
            super().key(key, now)

    def lose_keys(self) -> None:
        self._trying = False
        self._hands.handling.release_all()
        self._game.pause(perf_counter())

    def _change(self, **changes: Any) -> None:
        settings = replace(self.shell.settings, **changes)
        self.shell.configure(settings)
        self._hands.handling.configure(settings)
        try:
            file.save(self.shell.config_path, self._saved, settings)
            self._saved = settings
        except ClientError as error:
            self.shell.notify(f"not saved: {error}")

    def _step(self, name: str, direction: int) -> None:
        values = _ROWS[name][2] or OPTIONS[name].values
        value = stepped(values, getattr(self.shell.settings, name), direction)
        if name != "preset":
            self._change(**{name: value})
            return
        switch = partial(self._change, preset=value, keys=PRESETS[value])
        if self.shell.settings.keys == PRESETS[self.shell.settings.preset]:
            switch()
        else:
            text = "The keys that you have set yourself would be replaced."
            self.shell.push(Confirm(self.shell, f"Use the {value} keys?", text, "replace", switch))

    def _ask_name(self) -> None:
        def accept(text: str) -> None:
            self._change(name=player_name(text))

        self.shell.push(
            Prompt(self.shell, "Name", "What others see.", accept, self.shell.settings.name)
        )

    def _add_or_remove_key(self, control: str, direction: int) -> None:
        keys = self.shell.settings.keys
        if direction > 0:
            self._ask_key(control, keys[control])
        elif len(keys[control]) > 1:
            self._change(keys={**keys, control: keys[control][:-1]})

    def _ask_key(self, control: str, keeping: tuple[str, ...]) -> None:
        def bind(key: str) -> None:
            before = self.shell.settings.keys
            self._change(keys=(after := rebound(before, control, keeping, key)))
            for other in (other for other in CONTROLS if other != control and key in before[other]):
                now_has = " ".join(map(label, after[other])) or "no key"
                self.shell.notify(f"{CONTROLS[other]} had that key, and now has {now_has}")

        self.shell.push(_KeyPrompt(self.shell, CONTROLS[control], bind))


class _KeyPrompt(Screen):
    overlay = True

    def __init__(self, shell: Shell, title: str, bind: Callable[[str], None]) -> None:
        super().__init__(shell)
        self._title, self._bind, self._error = title, bind, ""

    def draw(self, canvas: Canvas, now: float) -> None:
        rows = paragraph(
            self._error or "Press the key.", self.theme.bad if self._error else self.theme.text
        )
        draw_dialog(canvas, self.theme, self._title, rows, [("Esc", "cancel")])

    def key(self, key: Key, now: float) -> None:
        # Shift alone counts when it comes up, since it may be the start of Shift and an arrow.
        if key.phase is not (Phase.RELEASE if key.base == "shift" else Phase.PRESS):
            return
        try:
            name = None if key.name == "escape" else key_name("?" if key.text == "?" else key.name)
        except ValueError as error:
            self._error = str(error)
            return
        self.back()
        if name:
            self._bind(name)

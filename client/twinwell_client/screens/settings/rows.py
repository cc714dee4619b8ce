"""The row of each setting and key, for any menu. A change is saved at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from twinwell_protocol.checks import player_name

from ...cells.keys import label
from ...controls.control import Device
from ...play.handling import DROP_GUARD_FRAMES
from ...profile import settings_file
from ...profile.keys import CONTROLS, PRESETS, rebound
from ...profile.settings import (
    IN_FRAMES,
    INSTANT_SDF,
    OPTIONS,
    from_frames,
    likely_unit,
    read_time,
    time_text,
)
from ...profile.settings_words import LABELS, value_text
from ...ui.context import Context
from ...ui.dialogs import Confirm, Prompt
from ...ui.intents import Configure, Intents, Notify, Work
from ...ui.menu import Item, stepped
from ...ui.screen import Push
from ...ui.wording import KeyWording
from ..saving import not_saved
from .key_prompt import KeyPrompt

_GUARD_TIME = time_text(from_frames(DROP_GUARD_FRAMES))
_NOTES = {
    "das_ms": "How long a held key waits before it repeats.",
    "arr_ms": "The time between repeats. 0 goes to the wall.",
    "das_cut_ms": "Repeats pause after a turn or a new piece.",
    "soft_drop_factor": "Soft drop speed, in times gravity.",
    "initial_turn": "Turn as a piece appears, by a tap before it or a held key.",
    "initial_hold": "Hold as a piece appears, by a tap before it or a held key.",
    "direction_resets_das": "A change of direction starts DAS again.",
    "soft_drop_first": "Drop before moving sideways, within a frame.",
    "drop_guard": f"No hard drop for {_GUARD_TIME} after a piece locks by itself.",
    "key_poll": "Ask X11 or macOS whether a key that you play is still down.",
    "win32_input": "Held keys in WSL, Konsole and ssh from Windows.",
    "theme": "colorblind tells pieces apart by pattern.",
    "colors": "How many this terminal has, if auto is wrong.",
    "characters": "ascii is for a font that lacks the symbols.",
    "ghost": "Show where the piece will land.",
    "effects": "Flashes, call-outs and attacks in flight.",
    "large_wells": "Enlarge the wells when the window allows.",
    "hide_secrets": "For a stream: no password, key or address is shown. Copying still works.",
    "volume": "Of the sound effects. 0 is silence.",
    "keep_megabytes": "The oldest go first. 0 saves no new ones.",
    "rules": "For your new rooms and games against a bot. league is as on TETR.IO.",
    "preset": "guideline has Shift to hold and Ctrl to turn. A preset resets every key.",
}
_NEED_HELD_KEYS = (*IN_FRAMES, "direction_resets_das", "soft_drop_factor", "soft_drop_first")
_HALF_FRAMES = [from_frames(n / 2) for n in range(61)]
# The values to step through, where that is not all that a setting may have.
_STEPS: dict[str, Sequence[float]] = {
    "das_ms": _HALF_FRAMES,
    "arr_ms": [from_frames(n) for n in (0, 0.3, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6)],
    "das_cut_ms": _HALF_FRAMES,
    "volume": range(0, 101, 10),
    "keep_megabytes": [0, 10, 50, 100, 500, 1000],
}
_KEY_NOTES = {
    "left": "One column, and more while held.",
    "right": "One column, and more while held.",
    "soft_drop": "Down, at the speed of SDF.",
    "hard_drop": "To the floor, where it locks.",
    "clockwise": "A quarter turn.",
    "counter_clockwise": "A quarter turn, counter-clockwise.",
    "half_turn": "180 degrees, if the rules have it.",
    "hold": "Put the piece by for later.",
    "left_wall": "All the way, in one press.",
    "right_wall": "All the way, in one press.",
    "floor": "All the way down, with no lock.",
    "aim": "How your target is picked, in a crowd.",
    "target": "Aim at the next rival, in a crowd.",
    "pause": "Stop the game, and go on.",
    "restart": "Begin the game again.",
    "undo": "Take a piece back, in modes that allow it.",
}
_HOW_TO_BIND = "Enter sets the key, → adds another, ← takes the last away."


class SettingRows:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._saved = self._latest = context.settings

    def change(self, **changes: Any) -> Intents:
        if self._context.settings is not self._latest:  # another screen has changed and saved them
            self._saved = self._context.settings
        self._latest = settings = replace(self._context.settings, **changes)

        def save() -> None:
            settings_file.save(self._context.profile.config, self._saved, settings)
            self._saved = settings

        return [Configure(settings), Work(save, failed=not_saved)]

    def setting(self, name: str) -> Item:
        value, note = value_text(name, getattr(self._context.settings, name)), _NOTES[name]
        item = Item(LABELS[name], value, note, change=partial(self._step, name))
        if name in _NEED_HELD_KEYS and not self._context.held_keys:
            item = item._replace(note=f"{note} Needs held keys: see K.")
        if name in IN_FRAMES:
            return item._replace(enter=partial(self._ask_time, name), verb="type")
        return item

    def name(self) -> Item:
        note = "What others see, from your next connection."
        return Item("Name", self._context.settings.name, note, self._ask_name)

    def keys(self) -> list[Item]:
        by_keys = self._context.device is Device.KEYS
        return [
            self.setting("preset"),
            *(
                Item(
                    text,
                    self._keys_of(control) or "none",
                    f"{_KEY_NOTES[control]} {_HOW_TO_BIND}" if by_keys else _KEY_NOTES[control],
                    partial(self._ask_key, control, ()),
                    partial(self._add_or_remove_key, control),
                )
                for control, text in CONTROLS.items()
            ),
        ]

    def use_preset(self, preset: str) -> Intents:
        settings = self._context.settings
        switch = partial(self.change, preset=preset, keys=PRESETS[preset])
        if settings.keys == PRESETS[settings.preset]:
            return switch()
        text = "The keys that you have set yourself would be replaced."
        return Push(Confirm(self._context, f"Use the {preset} keys?", text, "replace", switch))

    def _keys_of(self, control: str) -> str:
        """On the keyboard, whatever is in use."""
        keys = KeyWording(self._context.settings, self._context.key_caps, False).shown_keys
        return " ".join(map(label, keys[control]))

    def _step(self, name: str, direction: int) -> Intents:
        value = getattr(self._context.settings, name)
        if name == "soft_drop_factor":  # whose 0 is the fastest
            value = min(max((value or INSTANT_SDF) + direction, 1), INSTANT_SDF) % INSTANT_SDF
        elif name in IN_FRAMES:  # a step of under a millisecond would seem to be none
            beyond = [each for each in _STEPS[name] if (each - value) * direction >= 1]
            value = beyond[0 if direction > 0 else -1] if beyond else value
        else:
            value = stepped(_STEPS.get(name) or OPTIONS[name].values, value, direction)
        return self.use_preset(value) if name == "preset" else self.change(**{name: value})

    def _ask_time(self, name: str) -> Intents:
        def accept(text: str) -> Intents:
            milliseconds = read_time(name, text)
            if likely_unit(name, text) == "f":
                raise ValueError(f"frames or milliseconds? Add f or ms, as in {text.strip()}f")
            return self.change(**{name: milliseconds})

        question = "In frames as on TETR.IO (6.5f), or in milliseconds as on Jstris (100ms)."
        return Push(Prompt(self._context, LABELS[name], question, accept, public=True))

    def _ask_name(self) -> Intents:
        def accept(text: str) -> Intents:
            return self.change(name=player_name(text))

        name = self._context.settings.name
        return Push(Prompt(self._context, "Name", "What others see.", accept, name, public=True))

    def _add_or_remove_key(self, control: str, direction: int) -> Intents:
        keys = self._context.settings.keys
        if direction > 0:
            return self._ask_key(control, keys[control])
        fewer = keys[control][:-1]
        return self.change(keys={**keys, control: fewer}) if fewer else None

    def _ask_key(self, control: str, keeping: tuple[str, ...]) -> Intents:
        def bind(key: str) -> Iterator[Intents]:
            before = self._context.settings.keys
            yield self.change(keys=rebound(before, control, keeping, key))
            for other in (other for other in CONTROLS if other != control and key in before[other]):
                now_has = self._keys_of(other) or "no key"
                yield Notify(f"{CONTROLS[other]} had that key, and now has {now_has}")

        return Push(KeyPrompt(self._context, CONTROLS[control], bind))

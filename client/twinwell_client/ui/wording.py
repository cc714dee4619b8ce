"""How the screens speak of the controls in use: keys, a touch screen or a gamepad."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from ..cells.keys import label
from ..controls import touch
from ..controls.gamepad import IN_MENUS
from ..drawing.page import Hint
from ..profile.keys import CONTROLS, Bindings, is_plain
from ..profile.pad import LABELS
from ..profile.settings import Settings
from .bindings import Binding

_PAD_FOR = {key: LABELS[button] for button, key in reversed(IN_MENUS.items())}
_BY_BUTTONS = "Hold a button to repeat it, and slide from one to the next. Settings has gestures."
_BY_GESTURES = (
    "Drag to move or lower the piece. Tap on the left or right to turn it. "
    "Flick down to drop it, or up to hold it."
)


class KeyWording:
    verb = "Press"  # before the name of a control in play
    how_to_steer = ""  # if not the keyboard's mode

    def __init__(self, settings: Settings, key_caps: Mapping[str, str], plain_only: bool) -> None:
        self._settings, self._caps, self._plain_only = settings, key_caps, plain_only

    @property
    def shown_keys(self) -> Bindings:
        """What plays each control, by what is written on it."""
        bindings, caps = self._settings.keys, self._caps
        if self._plain_only:
            bindings = {name: _plain_first(keys) for name, keys in bindings.items()}
        if not caps:
            return bindings
        return {name: tuple(caps.get(key, key) for key in bindings[name]) for name in bindings}

    def hints(self, bindings: Iterable[Binding], *, in_play: bool = False) -> list[Hint]:
        return [(each.label, each.meaning) for each in bindings]

    def press(self, key: str, meaning: str) -> str:
        """The start of a sentence that says to use that binding, such as "Press Enter"."""
        return f"Press {label(key)}"

    def name(self, shown_key: str) -> str:
        """In a sentence."""
        base = shown_key.removeprefix("shift+")
        return label(base) if base == shown_key else f"Shift+{label(base)}"

    def all_the_way(self, name: str) -> str:
        return f"{name} (held)"

    def unbound(self, control: str) -> str:
        return "(no key: see Settings)"


@lru_cache(maxsize=64)  # they are asked for at every frame
def _plain_first(keys: tuple[str, ...]) -> tuple[str, ...]:
    """A guide shows the first, which must be one that works."""
    return tuple(sorted(keys, key=is_plain, reverse=True))


class TouchWording(KeyWording):
    def __init__(self, settings: Settings, key_caps: Mapping[str, str], plain_only: bool) -> None:
        self._gestures = touch.GESTURES if settings.scheme == "gestures" else {}
        self.verb = "Use" if self._gestures else "Tap"
        self.how_to_steer = _BY_GESTURES if self._gestures else _BY_BUTTONS

    @property
    def shown_keys(self) -> Bindings:
        faces = touch.FACES | self._gestures | {"undo": "Undo"}
        return {name: (faces[name],) if name in faces else () for name in CONTROLS}

    def hints(self, bindings: Iterable[Binding], *, in_play: bool = False) -> list[Hint]:
        return []  # the page shows them as buttons

    def press(self, key: str, meaning: str) -> str:
        return f"Tap {meaning.capitalize()}"

    def name(self, shown_key: str) -> str:
        return shown_key

    def all_the_way(self, name: str) -> str:
        return name.replace("a drag", "a long drag") if self._gestures else f"{name} (held)"


class PadWording(KeyWording):
    how_to_steer = "Start opens the menu, and Settings changes the gamepad's buttons."

    @property
    def shown_keys(self) -> Bindings:
        return {
            name: tuple(map(LABELS.__getitem__, its)) for name, its in self._settings.pad.items()
        }

    def hints(self, bindings: Iterable[Binding], *, in_play: bool = False) -> list[Hint]:
        hints = [(self._label(each, in_play=in_play), each.meaning) for each in bindings]
        direct = [hint for hint in hints if hint[0]]
        return direct if direct == hints else [*direct, ("Start", "menu")]

    def press(self, key: str, meaning: str) -> str:
        return f"Press {_PAD_FOR[key]}" if key in _PAD_FOR else f"Press Start, then {meaning},"

    def unbound(self, control: str) -> str:
        return f"Start, then {control}," if control == "undo" else "(no button: see Settings)"

    def _label(self, binding: Binding, *, in_play: bool) -> str:
        shown, _, acts = binding
        if not acts or (in_play and next(iter(acts)) in CONTROLS):
            return shown  # it is from `shown_keys` already
        if "up" in acts or "left" in acts:
            return shown
        usable = ("?",) if in_play else _PAD_FOR
        return next((_PAD_FOR[key] for key in acts if key in usable), "")

"""The settings of a touch screen and of a gamepad, which only a tab has."""

from collections.abc import Callable
from functools import partial

from ...cells.canvas import Row
from ...controls.control import Control, Device
from ...controls.gamepad import button_of
from ...drawing.page import paragraph
from ...profile.keys import CONTROLS, rebound
from ...profile.pad import DEFAULT_PAD, LABELS, button_name
from ...profile.settings import OPTIONS
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Dialog
from ...ui.intents import Intents
from ...ui.menu import Item, Menu, shown, stepped
from ...ui.screen import Push

_TOUCH_ROWS = {
    "scheme": ("Play with", "Gestures: drag to move, tap to turn, flick down to drop."),
    "left_handed": ("Left-handed", "Move with the right thumb, and turn with the left."),
    "button_size": ("Size", "Larger buttons leave less room for the well."),
    "vibrate": ("Vibrate", "At each press, and when a round or a match is called."),
}
_DEAD_ZONES = range(10, 91, 10)
_HOW_TO_BIND = "Choose it to set the button. → adds another, ← takes the last away."
_NO_WAKE_LOCK = "This browser cannot keep the screen on here. Most can over an https link."


class _DeviceMenu(Menu):
    label_width = 15
    enter_means = "set"

    def __init__(self, context: Context, change: Callable[..., Intents]) -> None:
        """`change` is given settings by name, and saves them."""
        super().__init__(context)
        self.change = change


class TouchMenu(_DeviceMenu):
    title = "Touch"

    def opened(self) -> None:
        self.about = _NO_WAKE_LOCK if "wake lock" in self.context.page_lacks else ""

    def items(self) -> list[Item]:
        settings, lacks = self.context.settings, self.context.page_lacks
        return [
            Item(label, shown(getattr(settings, name)), note, change=partial(self._step, name))
            for name, (label, note) in _TOUCH_ROWS.items()
            if name != "vibrate" or "vibration" not in lacks
        ]

    def _step(self, name: str, direction: int) -> Intents:
        value = getattr(self.context.settings, name)
        return self.change(**{name: stepped(OPTIONS[name].values, value, direction)})


class PadMenu(_DeviceMenu):
    title = "Gamepad"
    about = "In menus, A chooses, B goes back, Start lists all that can be done and Select helps."

    def items(self) -> list[Item]:
        settings = self.context.settings
        return [
            Item(
                "Dead zone",
                f"{settings.dead_zone}%",
                "How far the stick must be pushed before it counts.",
                change=self._step_dead_zone,
            ),
            *(
                Item(
                    text,
                    " ".join(LABELS[button] for button in settings.pad[control]) or "none",
                    "" if self.theme.for_fingers else _HOW_TO_BIND,
                    partial(self._ask, control, ()),
                    partial(self._add_or_remove, control),
                )
                for control, text in CONTROLS.items()
            ),
            Item(
                "Reset the buttons",
                "",
                "Back to the usual ones.",
                partial(self.change, pad=DEFAULT_PAD),
            ),
        ]

    def _step_dead_zone(self, direction: int) -> Intents:
        zone = stepped(_DEAD_ZONES, self.context.settings.dead_zone, direction)
        return self.change(dead_zone=zone)

    def _add_or_remove(self, control: str, direction: int) -> Intents:
        pad = self.context.settings.pad
        if direction > 0:
            return self._ask(control, pad[control])
        return self.change(pad={**pad, control: pad[control][:-1]})

    def _ask(self, control: str, keeping: tuple[str, ...]) -> Intents:
        def bind(button: str) -> Intents:
            return self.change(pad=rebound(self.context.settings.pad, control, keeping, button))

        return Push(ButtonPrompt(self.context, CONTROLS[control], bind))


class ButtonPrompt(Dialog):
    def __init__(self, context: Context, title: str, bind: Callable[[str], Intents]) -> None:
        super().__init__(context)
        self.title, self._bind = title, bind

    def bindings(self) -> list[Binding]:
        by_pad = self.context.device is Device.PAD  # whose B can be bound like any other
        return [Binding("Start", "cancel") if by_pad else on("escape", "cancel", self.back)]

    def rows(self, width: int) -> list[Row]:
        return paragraph("Press the button, or push the left stick.", self.theme.text, width)

    def control(self, control: Control) -> Intents:
        if control.device is not Device.PAD or not control.pressed:
            return super().control(control)
        try:
            return [self.back(), self._bind(button_name(button_of(control)))]
        except ValueError:
            return self.back()

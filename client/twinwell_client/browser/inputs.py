"""The page's keys, fingers and gamepads. Every public method is called by the page."""

from collections.abc import Callable

from ..cells.keys import Event, Gesture, Mouse, Paste, Report
from ..controls import touch
from ..controls.control import Control, Device
from ..controls.gamepad import Gamepad
from ..runtime import Runtime
from ..ui.shell import Shell
from .deck import Deck
from .keyboard import Keyboard


class Inputs:
    def __init__(
        self, shell: Shell, runtime: Runtime, keyboard: Keyboard, show_deck: Callable[[str], None]
    ) -> None:
        self._shell, self._runtime, self._keyboard = shell, runtime, keyboard
        self.deck = Deck(shell, show_deck)
        self._pads: dict[int, Gamepad] = {}

    def key_down(self, code: str, value: str, modifiers: str, repeat: bool) -> bool:
        """Whether the key is ours."""
        held, shell = modifiers.split(), self._shell
        if "meta" in held:
            self.lose_keys()  # macOS reports no releases while Command is down
        controls = {} if shell.stack[-1].takes_text else shell.context.settings.keys
        if key := self._keyboard.press(code, value, held, controls, repeat=repeat):
            shell.use(Device.KEYS)
            shell.handle(key)
        return key is not None

    def key_up(self, code: str) -> None:
        if key := self._keyboard.release(code):
            self._shell.handle(key)

    def learn_key(self, code: str, value: str) -> None:
        self._keyboard.learn(code, value)

    def lose_keys(self) -> None:
        self._keyboard.release_all()
        self._shell.handle(Report.FOCUS_LOST)

    def feed(self, text: str) -> None:
        """What xterm.js itself sends, such as a paste or the work of an input method."""
        from ..terminal.decoder import KeyDecoder

        decoder = KeyDecoder()
        for event in decoder.feed(text) + decoder.flush():
            if isinstance(event, Event):
                self._shell.handle(event)

    def use_touch(self) -> None:
        self._shell.use(Device.TOUCH)
        self.deck.update()

    def thumb(self, name: str, finger: int, down: bool) -> None:
        self._shell.handle(touch.thumb(name, finger, down=down))

    def gesture(self, name: str) -> None:
        for control in touch.gesture(name):
            self._shell.handle(control)

    def button(self, key: str) -> None:
        self.deck.press(key)

    def point(self, gesture: str, x: int, y: int) -> None:
        self.deck.pass_on(Mouse(Gesture[gesture], x, y))

    def edit(self, text: str) -> None:
        self.deck.pass_on(Paste(text, whole_line=True))

    def gamepad(self, number: int, buttons: int, x: float, y: float) -> None:
        if is_new := number not in self._pads:
            self._pads[number] = Gamepad(number, self._runtime, self._from_pad)
            if buttons:
                self._shell.use(Device.PAD)
        # A browser shows a pad at its first press, which was meant only to wake it.
        self._pads[number].report(buttons, x, y, self._shell.context.settings, ignored=is_new)

    def unplug(self, number: int) -> None:
        self._pads.pop(number).report(0, 0, 0, self._shell.context.settings)
        if self._shell.context.device is Device.PAD:
            self._shell.handle(Report.FOCUS_LOST)  # which pauses a solo game

    def _from_pad(self, control: Control) -> None:
        if control.pressed:
            self._shell.use(Device.PAD)
        self._shell.handle(control)

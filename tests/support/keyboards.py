"""A keyboard behind each source of held keys, in front of a whole client in virtual time."""

from tests.support.key_scenarios import PASTED
from tests.support.typist import columns_of_piece, wait_for_play
from twinwell_client.terminal.keyboard import Keyboard
from twinwell_client.terminal.records import Record

REPEAT_DELAY, REPEAT_INTERVAL = 0.5, 0.03
ARROWS = {"left": ("D", 0x25), "right": ("C", 0x27)}
CHARACTERS = {"space": " ", "enter": "\r"}
ENHANCED = 0x100


def record(key, down):
    if key in ARROWS:
        return Record(ARROWS[key][1], 0, 0, down, ENHANCED)
    character = CHARACTERS.get(key, key)
    return Record(ord(character.upper()), 0, ord(character), down, 0)


def as_sequences(*records):
    return "".join("\x1b[{};{};{};{:d};{};1_".format(*each) for each in records)


class Taps:
    """The system repeats the last key pressed, and the terminal sends only what is typed."""

    held_keys = False

    def __init__(self, client):
        self.client, self.keys_down, self.written = client, set(), []
        self.keyboard = Keyboard(client.runtime, "xterm", self.written.append, self._deliver)
        self._repeat, self._focused = None, True
        client.window.watch = self.keyboard.watch
        client.window.set_typing = self.keyboard.set_typing
        self.keyboard.enter()
        self.negotiate()

    def negotiate(self):
        pass

    def send(self, key, phase):
        if phase != "up":
            self.text(f"\x1b[{ARROWS[key][0]}" if key in ARROWS else CHARACTERS.get(key, key))

    def text(self, text):
        self.keyboard.feed(text)

    def down(self, key):
        self._stop_repeating()
        self.keys_down.add(key)
        self.send(key, "down")
        self._repeat_after(key, REPEAT_DELAY)
        self.client.wait(0.03)

    def up(self, key):
        if self._repeat and self._repeat[0] == key:
            self._stop_repeating()
        self.keys_down.discard(key)
        if self._focused:
            self.send(key, "up")
        self.client.wait(0.01)

    def tap(self, key):
        self.down(key)
        self.up(key)

    def blur(self):
        self._stop_repeating()
        self._focused = False
        self.text("\x1b[O")

    def focus(self):
        self._focused = True
        self.tap("enter")
        wait_for_play(self.client)

    def paste(self):
        self.text(f"\x1b[200~{PASTED}\x1b[201~")

    def rests_at(self, column):
        self.client.wait(0.42)  # long enough to cross the well, and short of the system's repeat
        assert columns_of_piece(self.client) == {column, column + 1}

    def _deliver(self, event):
        window = self.client.window
        window.held_keys, window.source = self.keyboard.held_keys, self.keyboard.source
        self.client.shell.handle(event)

    def _repeat_after(self, key, seconds):
        def repeat():
            self.send(key, "repeat")
            self._repeat_after(key, REPEAT_INTERVAL)

        self._repeat = key, self.client.runtime.call_at(self.client.now + seconds, repeat)

    def _stop_repeating(self):
        if self._repeat:
            self._repeat[1].cancel()
        self._repeat = None


class Kitty(Taps):
    held_keys = True

    def negotiate(self):
        self.text("\x1b[?31u")

    def send(self, key, phase):
        event = ("down", "repeat", "up").index(phase) + 1
        number, final = (1, ARROWS[key][0]) if key in ARROWS else (record(key, 1).character, "u")
        self.text(f"\x1b[{number};1:{event}{final}")


class WindowsConsole(Taps):
    held_keys = True

    def negotiate(self):
        self.keyboard.use_console()

    def send(self, key, phase):
        self.keyboard.feed_console([record(key, phase != "up")])

    def text(self, text):
        assert text == "\x1b[O"
        self.keyboard.lose_focus()

    def paste(self):
        self.keyboard.feed_console([record(key, down) for key in PASTED for down in (True, False)])


class ConsoleWithMadeUpReleases(WindowsConsole):
    held_keys = False

    def send(self, key, phase):
        if phase != "up":
            self.keyboard.feed_console([record(key, True), record(key, False)])


class KittyOnWindows(Kitty):
    def text(self, text):
        self.keyboard.feed_console([Record(0, 0, ord(each), True, 0) for each in text])


class Win32Input(Taps):
    held_keys = True

    def negotiate(self):
        self.keyboard.ask_for_records(True)

    def send(self, key, phase):
        self.keyboard.feed(as_sequences(record(key, phase != "up")))

    def text(self, text):
        """Wrapped, and cut in the middle of a sequence."""
        wrapped = as_sequences(*(Record(0, 0, ord(each), True, 0) for each in text))
        self.keyboard.feed(wrapped[:20])
        self.keyboard.feed(wrapped[20:])


class Polled(Taps):
    """It keeps what the system was asked."""

    held_keys = True

    def negotiate(self):
        self.asked = []
        self.keyboard.poll_with(self.KeyState(self))

    class KeyState:
        name = "the system"

        def __init__(self, hands):
            self._hands = hands

        def codes(self, base):
            return [base]

        def down(self, codes):
            self._hands.asked += codes
            return [code for code in codes if code in self._hands.keys_down]


class PolledInVain(Polled):
    """As on a Mac that refuses, or with another session's display."""

    held_keys = False

    class KeyState(Polled.KeyState):
        def down(self, codes):
            return []


SOURCES = (
    *(Kitty, KittyOnWindows, WindowsConsole, Win32Input, Polled),
    *(Taps, ConsoleWithMadeUpReleases, PolledInVain),
)

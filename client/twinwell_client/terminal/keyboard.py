"""Choosing the best source of held keys, and passing on what it says. It does no I/O itself."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from ..cells.keys import Event, Key, Phase, Report
from ..runtime import Alarm, Runtime
from . import kitty, win32_input
from .base import Source
from .decoder import KeyDecoder
from .poll import KeyState, Poll
from .records import Record, RecordReader

_KITTY, _CONSOLE, _WIN32_INPUT = "the kitty protocol", "the Windows console", "win32-input-mode"
_TAPS_TO_GIVE_UP = 10  # in a row, with no key seen to stay down


class Keyboard:
    def __init__(
        self,
        runtime: Runtime,
        term: str,
        write: Callable[[str], None],
        deliver: Callable[[Event], None],
    ) -> None:
        self.held_keys, self.source = False, Source()
        self._runtime, self._write, self._deliver = runtime, write, deliver
        self._decoder, self._wrapped = KeyDecoder(term), KeyDecoder()
        self._records = RecordReader()
        self._flush_alarm = Alarm(runtime, self._flush)
        self._reporter = ""  # a source that reports releases by itself, and so beats the poll
        self._poll: Poll | None = None
        self._pushed = self._asked_for_records = self._typing = False
        self._taps = 0

    @property
    def has_kitty(self) -> bool:
        return self._reporter == _KITTY

    def enter(self) -> None:
        self._write((kitty.POP if self._pushed else "") + kitty.PUSH + kitty.ASK)
        self._pushed, self._asked_for_records = True, False

    def leave(self) -> None:
        self._write(kitty.POP if self._pushed else "")
        self._pushed = False
        self.ask_for_records(False)
        self._forget_keys()

    def use_console(self) -> None:
        """Give up on the kitty protocol, whose sequences the console would not understand."""
        self.leave()
        self._choose(_CONSOLE)

    def ask_for_records(self, wanted: bool) -> None:
        """No reply says whether they are granted: the first of them does."""
        if wanted != self._asked_for_records:
            self._asked_for_records = wanted
            self._write(win32_input.ON if wanted else win32_input.OFF)
            if self._reporter == _WIN32_INPUT:
                self._choose("")

    def poll_with(self, state: KeyState | None) -> None:
        self._forget_keys()
        self._poll = Poll(self._runtime, state, self._pass_on) if state else None
        if not self._reporter:
            self._choose("")

    def watch(self, key: Key) -> None:
        if self._poll and not self._reporter and not self._typing:
            self._poll.watch(key)

    def set_typing(self, typing: bool) -> None:
        self._typing = typing
        if typing and self._poll:
            self._poll.forget()
        if self.has_kitty:  # input methods and dead keys work everywhere only without its flags
            self._write(kitty.OFF if typing else kitty.ON)

    def feed(self, text: str) -> None:
        self._flush_alarm.cancel()
        records: list[Record] = []
        for item in self._decoder.feed(text):
            if isinstance(item, Record):
                records.append(item)
            else:
                if records:
                    self._take_records(records)
                    records = []
                self._take_decoded([item])
        if records:
            self._take_records(records)
        if patience := self._decoder.patience or self._wrapped.patience:
            self._flush_alarm.set(self._runtime.now() + patience)

    def feed_console(self, records: Sequence[Record]) -> None:
        """Until `use_console`, they carry a terminal's text, a character each."""
        if self._reporter == _CONSOLE:
            self._take_records(records)
            self.feed("")
        else:
            self.feed(self._records.text(records))

    def lose_focus(self) -> None:
        self._forget_keys()
        self._deliver(Report.FOCUS_LOST)

    def _flush(self) -> None:
        self._take_decoded(self._decoder.flush() + self._wrapped.flush())

    def _take_records(self, records: Sequence[Record]) -> None:
        if not self._reporter and self._asked_for_records:
            self._choose(_WIN32_INPUT)
        for is_text, run in groupby(records, lambda record: record.is_text):
            if is_text:  # the marks of a paste, and replies, come wrapped like this
                self._take_decoded(self._wrapped.feed(self._records.text(list(run))))
            else:
                for event in self._records.keys(list(run)):
                    self._pass_on(event)

    def _take_decoded(self, items: Iterable[Event | Record]) -> None:
        for item in items:
            if isinstance(item, Key):
                self._take_key(item)
            elif item is Report.FOCUS_LOST:
                self.lose_focus()
            elif not isinstance(item, Record):
                if item is Report.KEY_RELEASE and self._pushed:
                    self._choose(_KITTY)
                    if self._typing:
                        self.set_typing(True)
                self._deliver(item)

    def _take_key(self, key: Key) -> None:
        if not self._reporter and self._poll and self._poll.is_repeat(key):
            key = key._replace(phase=Phase.REPEAT)
        self._deliver(key)
        if self._reporter and not self.has_kitty:  # it came as text, so no record will end it
            self._deliver(key._replace(phase=Phase.RELEASE, tapped=True))

    def _pass_on(self, event: Event) -> None:
        """From a source that may never see a key stay down: a run of taps gives it away."""
        if isinstance(event, Key) and event.phase is not Phase.PRESS:
            self._taps = self._taps + 1 if event.tapped else 0
            self.held_keys = self._taps < _TAPS_TO_GIVE_UP
            if not event.tapped:
                self.source = self.source._replace(proven=True)
        self._deliver(event)

    def _choose(self, reporter: str) -> None:
        self._forget_keys()
        self._reporter, self._taps = reporter, 0
        name = reporter or (self._poll.name if self._poll else "")
        is_poll = self._poll and not reporter
        setting = "key_poll" if is_poll else "win32_input" if reporter == _WIN32_INPUT else ""
        self.held_keys, self.source = bool(name), Source(name, self.has_kitty, setting)

    def _forget_keys(self) -> None:
        self._records.forget()
        if self._poll:
            self._poll.forget()

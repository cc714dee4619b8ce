"""Cutting what a terminal sends into keys, pastes, reports and Windows' records.

prompt_toolkit's parser breaks a key release into Escape and loose characters, so it is not used.
"""

import re
from functools import lru_cache

from ..cells.keys import Event, Key, Paste, Phase, Report
from . import kitty, win32_input
from .legacy import application_key, character_key, named_key, with_alt
from .mouse import mouse_report
from .records import Record

ESCAPE = "\x1b"
ESCAPE_SECONDS = 0.025
# One character of ambiguous width, and a question of where that left the cursor. It is on the
# second row, since a reply from the first would read as F3.
MEASURE = "\x1b[2;1H·\x1b[6n"
_TWO_COLUMNS_OR_MORE = re.compile(r"2;[3-9]")

_CHORD_SECONDS = 0.1
_UNFINISHED_SECONDS = 1.0
_SEQUENCE = re.compile(
    r"""\x1b(?: (\[) (\d+) (\$)                      # rxvt ends Shift's keys with `$`
              | (\[) ([0-?]*) (\[[A-E] | [ -/]*[@-Z\\-~])
              | (O) ([0-9;]*) ([@-~]) )""",
    re.VERBOSE | re.ASCII,
)
_UNFINISHED = re.compile(r"\x1b\x1b?(\[\[|\[[0-?]*[ -/]*|O[0-9;]*)?\Z")
_CHORDS_THAT_BEGIN_SEQUENCES = ("\x1b\x1b", "\x1b[", "\x1bO")
_PASTE_END = "\x1b[201~"
_MAX_SEQUENCE = 256
_MAX_PASTE = 2**17  # more than any field holds, so that the field can refuse it aloud
_OTHER_KEYS = 27  # xterm's `CSI 27 ; modifiers ; key ~`


class KeyDecoder:
    """Escape is a key only when nothing follows it. Before any other key it means Alt."""

    def __init__(self, term: str = "") -> None:
        self._term = term
        self._tail = ""
        self._pasted: str | None = None

    @property
    def patience(self) -> float | None:
        """How long to wait for the rest of what has begun, before calling `flush`."""
        if self._pasted is None and self._tail in _CHORDS_THAT_BEGIN_SEQUENCES:
            return _CHORD_SECONDS
        if self._pasted is None and self._tail == ESCAPE:
            return ESCAPE_SECONDS
        return _UNFINISHED_SECONDS if self._tail or self._pasted is not None else None

    def flush(self) -> list[Event]:
        tail, pasted, self._tail, self._pasted = self._tail, self._pasted, "", None
        if pasted is not None:
            return [Paste((pasted + tail)[:_MAX_PASTE])]
        if tail in _CHORDS_THAT_BEGIN_SEQUENCES:
            return [with_alt(character_key(tail[1]))]
        return [Key("escape")] if tail == ESCAPE else []

    def feed(self, text: str) -> list[Event | Record]:
        is_fresh = not self._tail and self._pasted is None
        if is_fresh and len(text) < _MAX_SEQUENCE and (key := _lone_key(text)):
            return [key]
        text, self._tail, at = self._tail + text, "", 0
        events: list[Event | Record] = []
        while at < len(text):
            event: Event | Record | None = None
            if self._pasted is not None:
                event, at = self._paste(self._pasted, text, at)
            elif text[at] != ESCAPE:
                event, at = character_key(text[at]), at + 1
            elif match := _SEQUENCE.match(text, at):
                event, at = self._sequence(match[0]), match.end()
            elif _UNFINISHED.match(text, at):
                self._tail = text[at : at + _MAX_SEQUENCE]
                break
            else:
                event, at = self._chord(text, at + 1)
            if event is not None:
                events.append(event)
        return events

    def _chord(self, text: str, at: int) -> tuple[Event | Record | None, int]:
        if match := _SEQUENCE.match(text, at):
            event = self._sequence(match[0])
            return with_alt(event) if isinstance(event, Key) else event, match.end()
        if text[at] == "\t" and self._term.startswith("linux"):
            return Key("tab", "shift+"), at + 1
        return with_alt(character_key(text[at])), at + 1

    def _paste(self, so_far: str, text: str, at: int) -> tuple[Paste | None, int]:
        end = text.find(_PASTE_END, at)
        if end >= 0:
            self._pasted = None
            return Paste((so_far + text[at:end])[:_MAX_PASTE]), end + len(_PASTE_END)
        safe = max(at, len(text) - len(_PASTE_END))  # the rest may be the start of the end mark
        self._pasted, self._tail = (so_far + text[at:safe])[:_MAX_PASTE], text[safe:]
        return None, len(text)

    def _sequence(self, sequence: str) -> Event | Record | None:
        if sequence == "\x1b[200~":
            self._pasted = ""
            return None
        return _meaning(sequence)


@lru_cache(maxsize=512)  # a player presses the same few keys
def _lone_key(text: str) -> Key | None:
    """If the text is just one key's sequence, as most that comes in play is."""
    event = _meaning(text) if _SEQUENCE.fullmatch(text) else None
    return event if isinstance(event, Key) else None


@lru_cache(maxsize=512)
def _meaning(sequence: str) -> Event | Record | None:
    match = _SEQUENCE.match(sequence)
    assert match
    start, parameters, final = (part for part in match.groups() if part is not None)
    try:
        if (start, final) == ("[", win32_input.FINAL):
            return win32_input.record_of(parameters)
        if start == "O":
            return application_key(final, max(1, int(parameters.rpartition(";")[2] or 1)) - 1)
        if parameters.startswith("<"):
            return mouse_report(parameters, final)
        return _report(parameters, final) or _key(parameters, final)
    except (ValueError, OverflowError):
        return None


def _report(parameters: str, final: str) -> Report | None:
    if parameters.startswith("?"):
        if final == "u" and kitty.grants_releases(int(parameters[1:])):
            return Report.KEY_RELEASE
        if final == "$y" and parameters in ("?2026;1", "?2026;2"):
            return Report.SYNCHRONIZED_OUTPUT
        return Report.ANSWERED if final == "c" else None
    if final == "R" and _TWO_COLUMNS_OR_MORE.fullmatch(parameters):
        return Report.WIDE_SYMBOLS
    return Report.FOCUS_LOST if final == "O" else None


def _key(parameters: str, final: str) -> Key | None:
    """`key[:...] ; modifiers[:phase] ; text`, where any field may be missing."""
    codes, state, text, *_ = (
        [int(number or 0) for number in field.split(":")] for field in f"{parameters};;".split(";")
    )
    bits = max(1, state[0]) - 1
    phase = Phase(state[1] or 1) if len(state) > 1 else Phase.PRESS
    if final == "u":
        return kitty.coded_key(codes, bits, phase, "".join(chr(code) for code in text if code))
    if (codes[0], final) == (_OTHER_KEYS, "~"):
        return kitty.coded_key(text, bits, phase, "")
    if final == "R" and codes[0] > 1:  # where the cursor is
        return None
    return named_key(codes[0], final, bits, phase)

"""What a terminal sends, as keys and reports: the kitty keyboard protocol and the legacy forms.

prompt_toolkit's parser breaks a key release into Escape and loose characters, so it is not used.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from .keys import Key, Paste, Phase, base_of, typed

ESCAPE = "\x1b"
ESCAPE_SECONDS = 0.025
_UNFINISHED_SECONDS = 1.0
_SEQUENCE = re.compile(r"\x1b(?:\[([0-?]*)([ -/]*[@-~])|O([@-~]))")
_UNFINISHED = re.compile(r"\x1b(\[[0-?]*[ -/]*|O)?\Z")
_PASTE_END = "\x1b[201~"
_MAX_SEQUENCE = 256
_MAX_PASTE = 4096

_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_BY_LETTER |= {"P": "f1", "Q": "f2", "R": "f3", "S": "f4", "M": "enter"}
_RXVT_SHIFTED = {"a": "up", "b": "down", "c": "right", "d": "left"}
_BY_NUMBER = {1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown"}
_BY_NUMBER |= {7: "home", 8: "end"}
_F_NUMBERS = (11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24)
_BY_NUMBER |= {number: f"f{index}" for index, number in enumerate(_F_NUMBERS, 1)}
_BY_CODE = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 127: "backspace"}
_BY_CODE |= {57414: "enter", 57441: "shift", 57447: "shift"}
_KEYPAD_MOVES = "left right up down pageup pagedown home end insert delete"
_BY_CODE |= dict(enumerate(_KEYPAD_MOVES.split(), 57417))
_KEYPAD_CHARACTERS = dict(enumerate("0123456789./*-+", 57399))
_PRIVATE_USE = range(57344, 63744)
_SHIFT, _ALT, _CTRL, _SUPER, _CAPS_LOCK = 1, 2, 4, 8, 64
_EVENT_TYPES_AND_ALL_KEYS = 2 | 8


class Report(Enum):
    FOCUS_LOST = auto()
    KEY_RELEASE = auto()  # the terminal has granted real presses and releases
    SYNCHRONIZED_OUTPUT = auto()
    ANSWERED = auto()  # the reply that every terminal gives, after any others


Event = Key | Paste | Report


class KeyDecoder:
    def __init__(self) -> None:
        self._tail = ""
        self._pasted: str | None = None

    @property
    def patience(self) -> float | None:
        """How long to wait for the rest of what has begun, before calling `flush`."""
        if self._tail == ESCAPE and self._pasted is None:
            return ESCAPE_SECONDS
        return _UNFINISHED_SECONDS if self._tail or self._pasted is not None else None

    def flush(self) -> list[Event]:
        tail, pasted, self._tail, self._pasted = self._tail, self._pasted, "", None
        if pasted is not None:
            return [Paste((pasted + tail)[:_MAX_PASTE])]
        return [Key("escape")] if tail == ESCAPE else []

    def feed(self, text: str) -> list[Event]:
        text, self._tail, at = self._tail + text, "", 0
        events: list[Event] = []
        while at < len(text):
            event: Event | None = None
            if self._pasted is not None:
                event, at = self._paste(self._pasted, text, at)
            elif text[at] != ESCAPE:
                event, at = _plain(text[at]), at + 1
            elif match := _SEQUENCE.match(text, at):
                event, at = self._sequence(match[1] or "", match[2] or match[3]), match.end()
            elif _UNFINISHED.match(text, at):
                self._tail = text[at : at + _MAX_SEQUENCE]
                break
            elif text[at + 1] in "bdf\x7f":  # editing by words; else Escape, then another key
                event, at = Key(_plain(text[at + 1]).base, "alt+"), at + 2
            elif text[at + 1] == "[":
                at += 2  # a sequence that was broken off
            else:
                event, at = Key("escape"), at + 1
            if event is not None:
                events.append(event)
        return events

    def _paste(self, so_far: str, text: str, at: int) -> tuple[Paste | None, int]:
        end = text.find(_PASTE_END, at)
        if end >= 0:
            self._pasted = None
            return Paste((so_far + text[at:end])[:_MAX_PASTE]), end + len(_PASTE_END)
        safe = max(at, len(text) - len(_PASTE_END))  # the rest may be the start of the end mark
        self._pasted, self._tail = (so_far + text[at:safe])[:_MAX_PASTE], text[safe:]
        return None, len(text)

    def _sequence(self, parameters: str, final: str) -> Event | None:
        if (parameters, final) == ("200", "~"):
            self._pasted = ""
            return None
        try:
            if parameters.startswith("?"):
                return _reply(parameters[1:], final)
            return _key(parameters, final)
        except (ValueError, OverflowError):
            return None


def _plain(character: str) -> Key:
    code = ord(character)
    if code < 128 and code in _BY_CODE:
        return Key(_BY_CODE[code])
    return Key(chr(code + 96), "ctrl+") if code < 32 else typed(character)


def _reply(parameters: str, final: str) -> Report | None:
    if final == "u" and int(parameters) & _EVENT_TYPES_AND_ALL_KEYS == _EVENT_TYPES_AND_ALL_KEYS:
        return Report.KEY_RELEASE
    if final == "$y" and parameters in ("2026;1", "2026;2"):
        return Report.SYNCHRONIZED_OUTPUT
    return Report.ANSWERED if final == "c" else None


@lru_cache(maxsize=512)  # a player presses the same few keys
def _key(parameters: str, final: str) -> Key | Report | None:
    """`key[:shifted[:base]] ; modifiers[:phase] ; text`, where any field may be missing."""
    codes, state, text, *_ = (
        [int(number or 0) for number in field.split(":")] for field in f"{parameters};;".split(";")
    )
    bits = max(1, state[0]) - 1
    phase = Phase(state[1] or 1) if len(state) > 1 else Phase.PRESS
    if final == "u":
        return _coded_key(codes, bits, phase, "".join(chr(code) for code in text if code))
    if final == "O":
        return Report.FOCUS_LOST
    if final == "Z" or final in _RXVT_SHIFTED:
        return Key(_RXVT_SHIFTED.get(final, "tab"), "shift+")
    base = _BY_NUMBER.get(codes[0]) if final == "~" else _BY_LETTER.get(final)
    return Key(base, _modifiers(bits), "", phase) if base else None


def _coded_key(codes: list[int], bits: int, phase: Phase, text: str) -> Key | None:
    code, shifted, us_code, *_ = (*codes, 0, 0)
    if code in _BY_CODE:
        return Key(_BY_CODE[code], "" if _BY_CODE[code] == "shift" else _modifiers(bits), "", phase)
    if code in _PRIVATE_USE and code not in _KEYPAD_CHARACTERS:
        return None
    character = _KEYPAD_CHARACTERS.get(code) or (chr(code) if code else text[:1])
    if not character.isprintable() or not character:
        return None
    if not text and shifted and bits & _SHIFT:
        text = chr(shifted)
    elif not text:
        text = character.upper() if bits & (_SHIFT | _CAPS_LOCK) else character
    base = base_of(chr(us_code) if us_code and code >= 0x370 else character)  # Greek and beyond
    modifiers = _modifiers(bits & ~_SHIFT)
    return Key(base, modifiers, "" if modifiers else text, phase)


def _modifiers(bits: int) -> str:
    return (
        ("ctrl+" if bits & _CTRL else "")
        + ("alt+" if bits & (_ALT | _SUPER) else "")
        + ("shift+" if bits & _SHIFT else "")
    )

"""Windows' records of keys going down and up."""

import codecs
from collections.abc import Sequence
from typing import NamedTuple

from ..cells.keys import Event, Key, Paste, Phase, base_of, keypad
from .legacy import ALT, CTRL, SHIFT, modifiers_of

_RIGHT_ALT, _LEFT_ALT, _RIGHT_CTRL, _LEFT_CTRL, _SHIFT, _ENHANCED = 1, 2, 4, 8, 0x10, 0x100
_RIGHT_SHIFT_SCAN = 0x36
_ALT_KEY = 0x12
_NO_KEY = (0, 0xE5, 0xE7)  # text from a paste, a reply, an input method or another program
_SURROGATES = range(0xD800, 0xE000)
_PASTE_FROM = 3  # characters that go down and up within one read

_MODIFIER_KEYS = {0x10: "shift", 0x11: "ctrl", _ALT_KEY: "alt"}
_MOVES = "pageup pagedown end home left up right down"
_NAMED = {8: "backspace", 9: "tab", 13: "enter", 27: "escape", 0x2D: "insert", 0x2E: "delete"}
_NAMED |= dict(enumerate(_MOVES.split(), 0x21)) | {0x6F + n: f"f{n}" for n in range(1, 13)}
_KEYPAD = dict(enumerate("0123456789*+", 0x60)) | dict(enumerate("-./", 0x6D))
_WITHOUT_NUM_LOCK = dict(enumerate("93174862", 0x21)) | {0x0C: "5", 0x2D: "0", 0x2E: "."}
_US_KEYS = {ord(key.upper()): key for key in " 0123456789abcdefghijklmnopqrstuvwxyz"}
_US_KEYS |= dict(enumerate(";=,-./`", 0xBA)) | dict(enumerate("[\\]'", 0xDB))


class Record(NamedTuple):
    virtual_key: int
    scan_code: int
    character: int  # one unit of UTF-16
    down: bool
    state: int

    @property
    def is_text(self) -> bool:
        """Whether it only carries a character. One typed by its number comes as Alt goes up."""
        by_number = self.virtual_key == _ALT_KEY and self.character != 0
        return self.virtual_key in _NO_KEY or self.character in _SURROGATES or by_number


class RecordReader:
    """A repeat is only another down, so it keeps the keys that are down."""

    def __init__(self) -> None:
        self._down: dict[tuple[int, str], Key] = {}
        self._text = codecs.getincrementaldecoder("utf-16-le")("ignore")

    def forget(self) -> None:
        self._down.clear()

    def text(self, records: Sequence[Record]) -> str:
        units = (r.character for r in records if r.down != (r.virtual_key == _ALT_KEY))
        return self._text.decode(b"".join(unit.to_bytes(2, "little") for unit in units if unit))

    def keys(self, records: Sequence[Record]) -> list[Event]:
        """Of records that came together. An up that comes with its down was made up by Windows."""
        keys, fresh = [], set()
        for record in records:
            if (key := _key(record)) is None:
                continue
            which = record.virtual_key, key.place
            if record.down and which in self._down:
                keys.append(key._replace(phase=Phase.REPEAT))
            elif record.down:
                keys.append(self._down.setdefault(which, key))
                fresh.add(which)
            elif pressed := self._down.pop(which, None):
                keys.append(pressed._replace(phase=Phase.RELEASE, tapped=which in fresh))
        return _as_paste(keys) or list(keys)


def _as_paste(keys: list[Key]) -> list[Event]:
    """The console marks no paste. It types it, faster than anyone can."""
    typed = [key for key in keys if key.text or key.base == "enter"]
    text = "".join(key.text or "\n" for key in typed if key.tapped)
    others = (key for key in keys if key not in typed and key.base not in ("shift", "tab"))
    is_paste = len(text) >= _PASTE_FROM and len(typed) == 2 * len(text) and not any(others)
    return [Paste(text)] if is_paste else []


def _key(record: Record) -> Key | None:
    code, state, character = record.virtual_key, record.state, chr(record.character)
    if modifier := _MODIFIER_KEYS.get(code):
        right = record.scan_code == _RIGHT_SHIFT_SCAN if modifier == "shift" else state & _ENHANCED
        return Key(modifier, place=f"{'right' if right else 'left'}_{modifier}")
    bits = CTRL if state & (_LEFT_CTRL | _RIGHT_CTRL) else 0
    bits |= ALT if state & (_LEFT_ALT | _RIGHT_ALT) else 0
    text = character if character.isprintable() else ""
    if text and bits == CTRL | ALT:  # AltGr
        bits = 0
    chord, shifted = modifiers_of(bits), modifiers_of(bits | SHIFT if state & _SHIFT else bits)
    if code in _KEYPAD:
        return keypad(_KEYPAD[code], chord, "" if chord else text)
    if code in _WITHOUT_NUM_LOCK and not state & _ENHANCED:
        return keypad(_WITHOUT_NUM_LOCK[code], shifted)
    if code in _NAMED:
        return Key(_NAMED[code], shifted)
    us_key = _US_KEYS.get(code, "")
    unshifted = us_key if us_key and (state & _SHIFT or not text) else text
    return Key(base_of(unshifted, us_key), chord, "" if chord else text) if unshifted else None

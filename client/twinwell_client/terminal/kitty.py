"""The kitty keyboard protocol: every press, repeat and release, as an escape sequence."""

from ..cells.keys import KEYPAD, MODIFIERS, Key, Phase, base_of, keypad
from .legacy import CONTROL_KEYS, SHIFT, modifiers_of

_FLAGS = 31
_EVENT_TYPES_AND_ALL_KEYS = 2 | 8
PUSH, ASK, POP = f"\x1b[>{_FLAGS}u", "\x1b[?u", "\x1b[<u"
ON, OFF = f"\x1b[={_FLAGS}u", "\x1b[=0u"

_CAPS_LOCK = 64
_PRIVATE_USE = range(57344, 63744)
_NAMED = CONTROL_KEYS | {57414: "enter"}
_WITH_NUM_LOCK = dict(enumerate(KEYPAD, 57399))
_WITHOUT_NUM_LOCK = dict(enumerate("468293710.5", 57417))
_MODIFIER_KEYS = {
    code: (modifier, f"{side}_{modifier}")
    for side, first in (("left", 57441), ("right", 57447))
    for code, modifier in enumerate(MODIFIERS, first)
}


def grants_releases(flags: int) -> bool:
    return flags & _EVENT_TYPES_AND_ALL_KEYS == _EVENT_TYPES_AND_ALL_KEYS


def coded_key(codes: list[int], bits: int, phase: Phase, text: str) -> Key | None:
    """From `CSI key[:shifted[:US key]] ; modifiers[:phase] ; text u`."""
    code, shifted, us_code, *_ = (*codes, 0, 0)
    chord = modifiers_of(bits & ~SHIFT)
    if code in _NAMED:
        return Key(_NAMED[code], modifiers_of(bits), "", phase)
    if code in _MODIFIER_KEYS:  # terminals disagree on whether its own bit is set yet
        base, place = _MODIFIER_KEYS[code]
        return Key(base, "", "", phase, place)
    if mark := _WITH_NUM_LOCK.get(code):
        return keypad(mark, chord, "" if chord else text or mark, phase)
    if mark := _WITHOUT_NUM_LOCK.get(code):
        return keypad(mark, modifiers_of(bits), "", phase)
    character = chr(code) if code else text[:1]
    if code in _PRIVATE_USE or not character.isprintable() or not character:
        return None
    if not text and shifted and bits & SHIFT:
        text = chr(shifted)
    elif not text:
        text = character.upper() if bits & (SHIFT | _CAPS_LOCK) else character
    base = base_of(character, chr(us_code) if us_code else "")
    return Key(base, chord, "" if chord else text, phase)

"""Keys as every terminal sends them: characters, and the sequences of xterm, rxvt and Linux."""

from ..cells.keys import Key, Phase, keypad, typed

SHIFT, ALT, CTRL = 1, 2, 4
_SUPER_HYPER_OR_META = 8 | 16 | 32

CONTROL_KEYS = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 127: "backspace"}
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_BY_LETTER |= {"P": "f1", "Q": "f2", "R": "f3", "S": "f4"}
_BY_LETTER |= {f"[{letter}": f"f{number}" for number, letter in enumerate("ABCDE", 1)}  # Linux
_BY_NUMBER = {1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown"}
_BY_NUMBER |= {7: "home", 8: "end"}
_F_NUMBERS = (11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24)
_BY_NUMBER |= {number: f"f{index}" for index, number in enumerate(_F_NUMBERS, 1)}
_NUMBERED_ENDS = {"~": 0, "$": SHIFT, "^": CTRL, "@": CTRL | SHIFT}  # all but `~` are rxvt's
_RXVT_ARROWS = ("a", "b", "c", "d")
_APPLICATION_KEYPAD = dict(zip("pqrstuvwxynojmk", "0123456789./*-+", strict=True))


def modifiers_of(bits: int) -> str:
    return (
        ("ctrl+" if bits & CTRL else "")
        + ("alt+" if bits & ALT else "")
        + ("super+" if bits & _SUPER_HYPER_OR_META else "")
        + ("shift+" if bits & SHIFT else "")
    )


def with_alt(key: Key) -> Key:
    others = key.modifiers.removeprefix("ctrl+")
    ctrl = key.modifiers.removesuffix(others)
    return key._replace(modifiers=f"{ctrl}alt+{others.removeprefix('alt+')}", text="")


def character_key(character: str) -> Key:
    code = ord(character)
    if code in CONTROL_KEYS:
        return Key(CONTROL_KEYS[code])
    if code < 32:
        return Key(chr(code + 64).lower() if code else "space", "ctrl+")
    if 128 <= code < 160:  # xterm sets the top bit for Alt, unless told to send Escape
        return with_alt(character_key(chr(code - 128)))
    return typed(character)


def named_key(number: int, final: str, bits: int, phase: Phase) -> Key | None:
    """From `CSI number ; modifiers final`."""
    if final in _NUMBERED_ENDS:
        base, bits = _BY_NUMBER.get(number), bits | _NUMBERED_ENDS[final]
    elif final in _RXVT_ARROWS:
        base, bits = _BY_LETTER[final.upper()], bits | SHIFT
    elif final == "Z":
        base, bits = "tab", bits | SHIFT
    elif final in ("E", "G"):
        return keypad("5", modifiers_of(bits), "", phase)
    else:
        base = _BY_LETTER.get(final)
    return Key(base, modifiers_of(bits), "", phase) if base else None


def application_key(final: str, bits: int) -> Key | None:
    """From `SS3 modifiers final`."""
    if mark := _APPLICATION_KEYPAD.get(final):
        return keypad(mark, modifiers_of(bits), "" if bits else mark)
    if final == "M":
        return Key("enter", modifiers_of(bits))
    if final in _RXVT_ARROWS:
        final, bits = final.upper(), bits | CTRL
    return named_key(0, final, bits, Phase.PRESS)

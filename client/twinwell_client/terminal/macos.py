"""Which keys are down, on macOS. It asks for no permission: a key that is refused is a tap."""

import ctypes
from collections.abc import Collection

_FRAMEWORK = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_COMBINED_SESSION = 0
# Codes are places, so characters are found only where a US keyboard has them.
_PLAIN = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `"
_SHIFTED = 'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ"K:|<?NM>\t ~'
_MAIN = {character: code for row in (_PLAIN, _SHIFTED) for code, character in enumerate(row)}
_MAIN |= {"enter": 36, "tab": 48, "space": 49, "backspace": 51}
_MAIN |= {"home": 115, "pageup": 116, "delete": 117, "end": 119, "pagedown": 121}
_MAIN |= {"left": 123, "right": 124, "down": 125, "up": 126}
_FUNCTION_KEYS = 122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111
_MAIN |= {f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)}
# A terminal sends the same for these as for their twins above.
_KEYPAD = {".": 65, "*": 67, "+": 69, "/": 75, "enter": 76, "-": 78, "=": 81}
_KEYPAD |= dict(zip("0123456789", (82, 83, 84, 85, 86, 87, 88, 89, 91, 92), strict=True))


class MacKeys:
    name = "macOS"

    def __init__(self) -> None:
        self._is_down = ctypes.CDLL(_FRAMEWORK).CGEventSourceKeyState
        self._is_down.argtypes = ctypes.c_int32, ctypes.c_uint16
        self._is_down.restype = ctypes.c_bool

    def codes(self, base: str) -> Collection[int]:
        return [keys[base] for keys in (_MAIN, _KEYPAD) if base in keys]

    def down(self, codes: Collection[int]) -> Collection[int]:
        return [code for code in codes if self._is_down(_COMBINED_SESSION, code)]

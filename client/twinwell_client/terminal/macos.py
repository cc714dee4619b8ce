"""Which keys are down, on macOS. It asks for no permission: a key that is refused is a tap."""

import ctypes
from collections.abc import Collection

_FRAMEWORK = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_COMBINED_SESSION = 0
# Codes are places, so characters are found only where a US keyboard has them.
_PLACES = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `"
_CODES = {character: code for code, character in enumerate(_PLACES)}
_CODES |= {"enter": 36, "tab": 48, "space": 49, "backspace": 51}
_CODES |= {"home": 115, "pageup": 116, "delete": 117, "end": 119, "pagedown": 121}
_CODES |= {"left": 123, "right": 124, "down": 125, "up": 126}


class MacKeys:
    name = "macOS"

    def __init__(self) -> None:
        self._is_down = ctypes.CDLL(_FRAMEWORK).CGEventSourceKeyState
        self._is_down.argtypes = ctypes.c_int32, ctypes.c_uint16
        self._is_down.restype = ctypes.c_bool

    def codes(self, base: str) -> Collection[int]:
        return [_CODES[base]] if base in _CODES else []

    def down(self, codes: Collection[int]) -> Collection[int]:
        return [code for code in codes if self._is_down(_COMBINED_SESSION, code)]

"""Which keys are down, under X11. It uses libxcb: Xlib ends the process if the link breaks."""

import ctypes
import select
import struct
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from ctypes import byref, c_uint, c_void_p

from ..cells.keys import base_of

_REPLY_SECONDS = 0.05
_HEADER_BYTES = 32
_KEYMAP_AT = 8
_KEY_CODE_RANGE_AT = 34  # in the server's setup
_MAPPING_NOTIFY = 34

_MOVES = "home left up right down pageup pagedown end"
_NAMED = {0xFF08: "backspace", 0xFF09: "tab", 0xFF0D: "enter", 0xFF8D: "enter"}
_NAMED |= {0xFF63: "insert", 0xFFFF: "delete", 0xFF9E: "insert", 0xFF9F: "delete"}
_NAMED |= dict(enumerate(_MOVES.split(), 0xFF50)) | dict(enumerate(_MOVES.split(), 0xFF95))
_NAMED |= {0xFFBD + number: f"f{number}" for number in range(1, 13)}


def local_display(environment: Mapping[str, str]) -> str:
    """Under Wayland, X11 sees only what is typed into its own windows, which set WINDOWID."""
    display = environment.get("DISPLAY", "")
    native_wayland = environment.get("WAYLAND_DISPLAY") and not environment.get("WINDOWID")
    return display if display.startswith((":", "unix:")) and not native_wayland else ""


class X11Keys:
    name = "X11"

    def __init__(self, display: str) -> None:
        """Raises OSError if there is no such display, or no library to reach it with."""
        self._xcb = xcb = ctypes.CDLL("libxcb.so.1")
        self._free = ctypes.CDLL(None).free
        for function in (xcb.xcb_connect, xcb.xcb_get_setup, xcb.xcb_poll_for_event):
            function.restype = c_void_p
        self._to_unicode = _latin_1
        with suppress(OSError):
            self._to_unicode = ctypes.CDLL("libxkbcommon.so.0").xkb_keysym_to_utf32
        self._link = c_void_p(xcb.xcb_connect(display.encode(errors="replace"), None))
        if xcb.xcb_connection_has_error(self._link):
            xcb.xcb_disconnect(self._link)
            raise OSError(f"cannot reach the display {display}")
        self._first, last = ctypes.string_at(xcb.xcb_get_setup(self._link) + _KEY_CODE_RANGE_AT, 2)
        self._count = last - self._first + 1
        self._overdue = 0  # a request that was not answered in time
        self._layout = self._load_layout()

    def codes(self, base: str) -> Collection[int]:
        while event := self._xcb.xcb_poll_for_event(self._link):
            if ctypes.string_at(event, 1)[0] & 0x7F == _MAPPING_NOTIFY:
                self._layout = {}
            self._free(c_void_p(event))
        self._layout = self._layout or self._load_layout()
        return self._layout.get(base, ())

    def down(self, codes: Collection[int]) -> Collection[int]:
        """The reply covers the whole keyboard. Only the bits that were asked for leave here."""
        bits = self._ask("xcb_query_keymap")[_KEYMAP_AT:] if codes else b""
        return [code for code in codes if bits and bits[code // 8] >> code % 8 & 1]

    def _load_layout(self) -> dict[str, set[int]]:
        reply = self._ask("xcb_get_keyboard_mapping", self._first, self._count)
        layout: dict[str, set[int]] = {}
        for index, (symbol,) in enumerate(struct.iter_unpack("I", reply[_HEADER_BYTES:])):
            if symbol and (base := self._base(symbol)):
                layout.setdefault(base, set()).add(self._first + index // reply[1])
        return layout

    def _base(self, symbol: int) -> str:
        code = self._to_unicode(symbol)
        return _NAMED.get(symbol) or (base_of(chr(code)) if 0 < code < 0x110000 else "")

    def _ask(self, request: str, *arguments: int) -> bytes:
        """Empty if the server is gone or slow. Only the first question waits for a slow one."""
        if self._overdue and self._reply(self._overdue, 0) is None:
            return b""
        number = getattr(self._xcb, request)(self._link, *arguments)
        self._xcb.xcb_flush(self._link)
        reply = self._reply(number, _REPLY_SECONDS)
        self._overdue = number if reply is None else 0
        return reply or b""

    def _reply(self, number: int, seconds: float) -> bytes | None:
        reply, deadline = c_void_p(), time.monotonic() + seconds
        while not self._xcb.xcb_poll_for_reply(self._link, c_uint(number), byref(reply), None):
            if (left := deadline - time.monotonic()) <= 0:
                return None
            select.select([self._xcb.xcb_get_file_descriptor(self._link)], [], [], left)
        if not reply.value:
            return b""
        words = c_uint.from_address(reply.value + 4).value
        data = ctypes.string_at(reply, _HEADER_BYTES + 4 * words)
        self._free(reply)
        return data


def _latin_1(symbol: int) -> int:
    return symbol if symbol < 0x100 else 0

"""What has just happened in a well, folded from its events. None of it ever delays play."""

import math
from collections.abc import Iterable

from twinwell_engine import Event, GarbageRose, Locked, Spin

_LOCK_SECONDS = 0.07
_CLEAR_SECONDS = 0.15
_FRAME_SECONDS = 0.25
_CALL_OUT_SECONDS = 2.0
_CLEARS = ("", "SINGLE", "DOUBLE", "TRIPLE", "QUAD")

CallOut = tuple[str, str]  # the words, and the piece whose colour they take


class Effects:
    def __init__(self) -> None:
        self.call_outs: list[CallOut] = []
        self.lock: Locked | None = None  # while it flashes
        self.sweep = 0.0  # how far the flash of cleared rows has gone, from 0 to 1
        self.frame_flash = ""  # "attack" or "garbage"
        self._locked_at = self._called_at = self._frame_flashed_at = -math.inf

    def add(self, events: Iterable[Event], now: float) -> None:
        for event in events:
            if isinstance(event, Locked):
                self.lock, self._locked_at, self.sweep = event, now, 0
                if call_outs := _call_outs(event):
                    self.call_outs, self._called_at = call_outs, now
                if event.attack:
                    self.frame_flash, self._frame_flashed_at = "attack", now
            elif isinstance(event, GarbageRose):
                self.lock = None  # its blocks have moved
                self.frame_flash, self._frame_flashed_at = "garbage", now

    def age(self, now: float) -> float:
        """Drop what is over. Returns when something will next change."""
        due = math.inf
        if self.lock:
            seconds = _CLEAR_SECONDS if self.lock.rows else _LOCK_SECONDS
            self.sweep = (now - self._locked_at) / seconds
            due = now + seconds / 5 if self.lock.rows else self._locked_at + seconds
            if self.sweep >= 1:
                self.lock, due = None, math.inf
        if now >= self._frame_flashed_at + _FRAME_SECONDS:
            self.frame_flash = ""
        else:
            due = min(due, self._frame_flashed_at + _FRAME_SECONDS)
        if now >= self._called_at + _CALL_OUT_SECONDS:
            self.call_outs = []
        else:
            due = min(due, self._called_at + _CALL_OUT_SECONDS)
        return due


def _call_outs(lock: Locked) -> list[CallOut]:
    clear, chain, kind = lock.clear, lock.chain, lock.piece.kind
    lines = []
    if clear.spin is not Spin.NONE:
        lines.append((f"{'MINI ' if clear.spin is Spin.MINI else ''}{kind}-SPIN", kind))
    if clear.perfect:
        lines.append(("ALL CLEAR", "O"))
    elif clear.lines > 1 or (clear.lines and lines):
        lines.append((_CLEARS[clear.lines], kind))
    if clear.lines and chain.back_to_back > 0:
        lines.append((f"B2B ×{chain.back_to_back}", "O"))
    if chain.combo > 0:
        lines.append((f"{chain.combo} COMBO", "S"))
    if lock.attack:
        lines.append((f"► {lock.attack}", "L"))
    return lines

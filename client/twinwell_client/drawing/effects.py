"""What has just happened in a well, folded from its events. None of it ever delays play."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from twinwell_engine import Emptied, Event, GarbageRose, Locked, Spin

_LOCK_SECONDS = 0.07
_CLEAR_SECONDS = 0.2
_SWEEP_STEPS = 5
_FRAME_SECONDS = 0.2
_BETWEEN_FLASHES = 0.34  # more than three a second can bring on a seizure
_CALL_OUT_SECONDS = 2.0
_CLEARS = ("", "SINGLE", "DOUBLE", "TRIPLE", "QUAD")

Words = tuple[str, str]  # and the piece whose colour they take


class CallOut(NamedTuple):
    lines: tuple[Words, ...]
    attack: int = 0
    headline: Words = ("", "")  # the one of `lines` that deserves large letters most


class Effects:
    def __init__(self) -> None:
        self.call_out: CallOut | None = None
        self.lock: Locked | None = None  # while it flashes
        self.sweep = 0.0  # how far the flash of cleared rows has gone, from 0 to 1
        self.frame_flash = ""  # "attack" or "garbage"
        self._called_at = self._flashed_at = -math.inf

    def add(self, events: Iterable[Event], now: float) -> None:
        for event in events:
            # The flashes of one moment are one flash.
            may_flash = now == self._flashed_at or now >= self._flashed_at + _BETWEEN_FLASHES
            if isinstance(event, Locked):
                self.lock = event if may_flash else None
                if may_flash:
                    self._flashed_at, self.sweep = now, 0
                    self.frame_flash = "attack" if event.attack else ""
                if call_out := _call_out(event):
                    self.call_out, self._called_at = call_out, now
            elif isinstance(event, GarbageRose):
                self.lock = None  # its blocks have moved
                if may_flash:
                    self.frame_flash, self._flashed_at = "garbage", now
            elif isinstance(event, Emptied):
                self.lock, self.call_out, self._called_at = None, CallOut((("KO'D", "Z"),)), now

    def age(self, now: float, *, flashes: bool = True) -> float:
        """Drop what is over. Returns when something will next change, counting `flashes` or not."""
        due, since = math.inf, now - self._flashed_at
        if self.lock:
            seconds, steps = (
                (_CLEAR_SECONDS, _SWEEP_STEPS) if self.lock.rows else (_LOCK_SECONDS, 1)
            )
            step = int(since / seconds * steps + 1e-6)
            self.sweep = step / steps
            if step >= steps:
                self.lock = None
            elif flashes:
                due = self._flashed_at + seconds * (step + 1) / steps
        if now >= self._flashed_at + _FRAME_SECONDS:
            self.frame_flash = ""
        elif self.frame_flash and flashes:
            due = min(due, self._flashed_at + _FRAME_SECONDS)
        if self.call_out and now >= self._called_at + _CALL_OUT_SECONDS:
            self.call_out = None
        return min(due, self._called_at + _CALL_OUT_SECONDS) if self.call_out else due


def _call_out(lock: Locked) -> CallOut | None:
    clear, chain, kind = lock.clear, lock.chain, lock.piece.kind
    lines = []
    if clear.spin is not Spin.NONE:
        lines.append((f"{'MINI ' if clear.spin is Spin.MINI else ''}{kind}-SPIN", kind))
    if clear.perfect:
        lines.insert(0, ("ALL CLEAR", "O"))
    elif clear.lines > 1 or (clear.lines and lines):
        lines.append((_CLEARS[clear.lines], kind))
    if clear.lines and chain.back_to_back > 0:
        lines.append((f"B2B ×{chain.back_to_back}", "O"))
    if chain.combo > 0:
        lines.append((f"{chain.combo} COMBO", "S"))
    if not lines and not lock.attack:
        return None
    headline = lines[0 if clear.difficult or clear.perfect else -1] if lines else ("", "")
    return CallOut(tuple(lines), lock.attack, headline)

"""Releases, from asking the system whether a key that the terminal just delivered is still down.

It is asked about no other key, and only from the press until the release.
"""

import sys
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, Protocol

from ..cells.keys import Key, Phase
from ..runtime import NEVER, Alarm, Runtime

POLL_SECONDS = 0.002
_REPEATS_AFTER_SECONDS = 0.15  # at the soonest
_IN_TRANSIT_SECONDS = 0.03
_SSH = ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY")


class KeyState(Protocol):
    name: str

    def codes(self, base: str) -> Collection[int]:
        """The keys that could have made this."""

    def down(self, codes: Collection[int]) -> Collection[int]:
        """Those of them that are down: none, if the system does not say."""


def open_key_state(environment: Mapping[str, str]) -> KeyState | None:
    """That of the keyboard in front of this terminal, if it can be asked. It may block."""
    if any(environment.get(name) for name in _SSH):
        return None
    try:
        if sys.platform == "darwin":
            from .macos import MacKeys

            return MacKeys()
        from .x11 import X11Keys, local_display

        return X11Keys(display) if (display := local_display(environment)) else None
    except OSError:
        return None


class _Held(NamedTuple):
    key: Key
    code: int
    since: float


class Poll:
    def __init__(self, runtime: Runtime, state: KeyState, deliver: Callable[[Key], None]) -> None:
        self.name = state.name
        self._runtime, self._state, self._deliver = runtime, state, deliver
        self._alarm = Alarm(runtime, self._ask)
        self._new: dict[str, Key] = {}
        self._held: dict[str, _Held] = {}
        self._repeats_until: dict[str, float] = {}

    def watch(self, key: Key) -> None:
        """The first question waits until the move is on the screen."""
        self._new[key.base] = key
        self._alarm.set(-NEVER)

    def forget(self) -> None:
        self._alarm.cancel()
        self._new.clear()
        self._held.clear()

    def is_repeat(self, key: Key) -> bool:
        if key.base in self._held:
            return True
        # The terminal's last repeat may arrive after we have seen the key come up.
        in_transit = self._runtime.now() < self._repeats_until.get(key.base, -NEVER)
        return in_transit and not self._state.down(self._state.codes(key.base))

    def _ask(self) -> None:
        now, new, self._new = self._runtime.now(), self._new, {}
        candidates = {base: self._state.codes(base) for base in new}
        held_codes = {held.code for held in self._held.values()}
        down = self._state.down(held_codes.union(*candidates.values()))
        released = []
        for base, held in list(self._held.items()):
            if held.code not in down:
                released.append(self._held.pop(base).key)
                if now - held.since > _REPEATS_AFTER_SECONDS:
                    self._repeats_until[base] = now + _IN_TRANSIT_SECONDS
        for base, key in new.items():
            if found := [code for code in candidates[base] if code in down]:
                self._held[base] = _Held(key, found[0], now)
            else:
                released.append(key._replace(tapped=True))
        if self._held:
            self._alarm.set(now + POLL_SECONDS)
        for key in released:
            self._deliver(key._replace(phase=Phase.RELEASE))

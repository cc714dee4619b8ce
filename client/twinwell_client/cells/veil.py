"""Keeping secrets off a screen that others see: those that we know, and whatever looks like one.

All text passes through the veil as it becomes cells, before it is wrapped or cut, so no screen can
forget it. There is one for the process, as there is one screen.
"""

import re
from collections.abc import Iterable

from twinwell_protocol.text import tidy

MASK = "[hidden]"
_SHORTEST = 3  # a shorter secret is hidden only where the words round it show that it is one
_OUR_WORDS = {"", "server", "host"}  # a machine may be called so, and that is no secret
_SHAPES = (
    r"--(password|room-password|player-key|fingerprint|approve)[ =].+",  # to the command's end
    r"(?<![\w-])(password|room-password|player-key|fingerprint)=\S+",
    r"\b[a-z]{2,8}://\S+",
    r"/results/\S+",
    r"(?<=\bcode )\d{4}\b",  # of a claim
    r"\bpass-[\w-]{43}",  # a room's
    # A player key, a password that a server made, and a fingerprint.
    r"\b[a-z\d]{4}(-[a-z\d]{4}){3}\b|\b[a-z]{5}(-[a-z]{5}){3}\b|\b[a-f\d]{8}(-[a-f\d]{8}){3}\b",
    r"\b\d{1,3}(\.\d{1,3}){3}\b(:\d+)?",
    r"(?<![\w:])\[?(?=[a-f\d:]*::[a-f\d]|([a-f\d]+:){7})[a-f\d:]*[a-f\d]"  # IPv6
    r"(\.\d+)*(%\w+)?(\](:\d+)?)?(?!\w)",
    # A host's name has a port, three parts or a common ending. A file's name is spared.
    r"(?<![\w.-])(?=[\w.-]*[^\W\d])[\w.-]+:\d{2,5}\b",
    r"(?<![\w./\\-])([\w-]+\.){2,}(?!(toml|json|twr|txt)\b)[a-z]{2,}(?!\.?\w)",
    r"(?<![\w.-])[\w-]+\.(com|net|org|local|lan|home|internal)\b",
)


class _Veil:
    def __init__(self) -> None:
        self._known: frozenset[str] = frozenset()
        self._patterns: list[re.Pattern[str]] = []

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def __call__(self, text: str) -> str:
        """The text with its secrets hidden, while the veil is down."""
        spans = sorted(found.span() for each in self._patterns for found in each.finditer(text))
        shown, done = "", 0
        for start, end in spans:  # they may overlap
            if start >= done:
                shown += text[done:start] + MASK
            done = max(done, end)
        return shown + text[done:]

    def covers(self, typed: str) -> bool:
        """Whether a line being typed holds a secret, or ends in the start of a known one."""
        starts = (each[:n] for each in self._known for n in range(_SHORTEST, len(each)))
        return self(typed) != typed or typed.endswith(tuple(starts))

    def lower(self, secrets: Iterable[str]) -> bool:
        """Hide these too from now on. Returns whether anything has changed."""
        new = {tidy(each) for each in secrets if len(each) >= _SHORTEST and each not in self._known}
        known = self._known | (new - _OUR_WORDS)
        if self and known == self._known:
            return False
        words = (rf"(?<![\w-]){re.escape(each)}(?![\w-])" for each in known)
        self._patterns = [*(re.compile(each, re.I) for each in _SHAPES), *map(re.compile, words)]
        self._known = known
        return True

    def lift(self) -> bool:
        """Returns whether it was down."""
        was_down, self._known, self._patterns = bool(self), frozenset(), []
        return was_down


veil = _Veil()

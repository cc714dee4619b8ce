"""One line of text being edited, with the usual Emacs keys."""

import re

from twinwell_protocol.text import clusters, typable

MOST_CHARACTERS = 100_000  # the longest fumen
_LONGEST_GRAPHEME = 100  # looking no further keeps a key quick in a long line
_WORD = re.compile(r"\s*(\w+|[^\w\s]+)?")
_UP_TO_SPACE = re.compile(r"\s*\S*")


class LineEditor:
    def __init__(self, text: str = "") -> None:
        self.before, self.after = text, ""  # on each side of the cursor
        self._cut = ""

    @property
    def text(self) -> str:
        return self.before + self.after

    def clear(self) -> None:
        self.before = self.after = ""

    def insert(self, text: str) -> None:
        """All of it, or else it raises ValueError."""
        if len(self.text) + len(text) > MOST_CHARACTERS:
            raise ValueError(f"nothing was added: a line holds {MOST_CHARACTERS:,} characters")
        self.before += typable(text)

    def press(self, name: str) -> None:
        before, after = self.before, self.after
        last = len([*clusters(before[-_LONGEST_GRAPHEME:])][-1][0]) if before else 0
        first = len(next(clusters(after[:_LONGEST_GRAPHEME]))[0]) if after else 0
        match name:
            case "left" | "ctrl+b":
                self._move(-last)
            case "right" | "ctrl+f":
                self._move(first)
            case "home" | "ctrl+a":
                self._move(-len(before))
            case "end" | "ctrl+e":
                self._move(len(after))
            case "ctrl+left" | "alt+b":
                self._move(-_length(_WORD, before[::-1]))
            case "ctrl+right" | "alt+f":
                self._move(_length(_WORD, after))
            case "backspace":
                self.before = before[:-1]  # one mark at a time, as it was typed
            case "delete" | "ctrl+d":
                self.after = after[first:]
            case "ctrl+w" | "alt+backspace":
                start = len(before) - _length(_UP_TO_SPACE, before[::-1])
                self.before, self._cut = before[:start], before[start:]
            case "ctrl+u":
                self.before, self._cut = "", before
            case "ctrl+k":
                self.after, self._cut = "", after
            case "ctrl+y":
                self.insert(self._cut)

    def _move(self, characters: int) -> None:
        text, cursor = self.text, len(self.before) + characters
        self.before, self.after = text[:cursor], text[cursor:]


def _length(pattern: re.Pattern[str], text: str) -> int:
    return len(found[0]) if (found := pattern.match(text)) else 0

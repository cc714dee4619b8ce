"""Names and chat keep their spelling in any script, but nothing in them may steer a terminal."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from unicodedata import category, normalize

from .limits import MAX_PASSWORD_CHARACTERS

# Each is clean, one column and a cluster by itself: Latin, Greek, Cyrillic and what we draw with.
# Text of only these needs no wcwidth, whose tables are slow to load.
_SIMPLE = re.compile(
    "[ -~\xa1-\xac\xae-\u02ff\u0391-\u03a1\u03a3-\u0482\u2010-\u2027\u2190-\u22ff\u2500-\u25fc★✓]*"
)

# The other patterns are seldom needed, so they are compiled when they first are.
_ESCAPE_SEQUENCE = r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))"
# Control and format characters, surrogates and private use.
_DROPPED_CATEGORIES = {"Cc", "Cf", "Cs", "Co"}
_FILLERS = "\u034f\u115f\u1160\u2800\u3164\uffa0"  # they show as nothing, and spell nothing

_DIRECTION_MARKS = "[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"

_JOINERS = "\u180e\u200c\u200d"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_TAGS = "\U000e0020-\U000e007f"  # after a black flag, they name a region
_SKIN_TONES = "\U0001f3fb-\U0001f3ff"
_ARABIC_SIGNS = "\u0600-\u0605\u06dd\u070f\u08e2"
# What shapes the letters around it, and is kept for spelling's sake.
_SHAPING = f"[{_JOINERS}{_SELECTORS}{_TAGS}{_SKIN_TONES}{_ARABIC_SIGNS}]"
# The same, where it has nothing to shape and could only hide.
_STRAY = (
    f"(?<=[ -~])[{_JOINERS}]+"
    f"|(?<=[ -~])(?<![#*0-9])[{_SELECTORS}]+"
    f"|(?<![\U0001f3f4{_TAGS}])[{_TAGS}]+"
)

_ACCENT = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]"
_PILE_OF_ACCENTS = f"({_ACCENT}{{3}}){_ACCENT}+"  # would spill into other rows
_MAX_MARKS = 8  # on one letter, as in the tallest Tibetan stack
_MAX_UNCOMPOSED_MARKS = 30  # composing takes time by the square of this
_KEY_MARKS = 3


def clean(text: str) -> str:
    """Only what is safe to show, in composed form, with every kind of space a plain one."""
    if _SIMPLE.fullmatch(text):
        return text
    visible = "".join(map(_visible, re.sub(_ESCAPE_SEQUENCE, "", text)))
    composed = re.sub(_STRAY, "", normalize("NFC", _limit_marks(visible, _MAX_UNCOMPOSED_MARKS)))
    cleaned = _limit_marks(re.sub(_PILE_OF_ACCENTS, r"\1", composed), _MAX_MARKS)
    return text if cleaned == text else clean(cleaned)  # a removal can join what composes


def typable(text: str) -> str:
    """Without what steers a terminal. Unlike `clean`, it keeps marks that have no letter yet."""
    kept = (" " if c.isspace() else c for c in re.sub(_ESCAPE_SEQUENCE, "", text))
    return "".join(c for c in kept if category(c) not in ("Cc", "Cs"))


def without_direction_marks(text: str) -> str:
    """Drop the direction marks that chat programs put round text copied from right-to-left."""
    return re.sub(_DIRECTION_MARKS, "", text)


def _visible(character: str) -> str:
    if character.isspace():
        return " "
    dropped = category(character) in _DROPPED_CATEGORIES and not re.match(_SHAPING, character)
    return "" if dropped or character in _FILLERS else character


def _limit_marks(text: str, most: int) -> str:
    """A mark with no letter before it goes too."""
    kept, room = [], 0
    for character in text:
        if character_columns(character):
            room = 0 if character == " " else most
        elif room:
            room -= 1
        else:
            continue
        kept.append(character)
    return "".join(kept)


def tidy(text: str) -> str:
    """Clean, with no space at the ends or doubled."""
    return " ".join(clean(text).split())


def bare(name: str) -> str:
    """Tidy, and without the shaping or the further marks that a look-alike could hide behind."""
    return tidy(_limit_marks(tidy(re.sub(_SHAPING, "", name)), _KEY_MARKS))


@lru_cache(maxsize=2048)
def name_key(name: str) -> str:
    """Equal for names that differ only by case or Unicode form. Stored, so it must not change."""
    return normalize("NFKC", normalize("NFKC", bare(name)).casefold())


def password_key(password: str) -> bytes:
    """Equal for what two keyboards, or a paste, make of one password. Rooms store its hash."""
    if len(password) <= MAX_PASSWORD_CHARACTERS:  # a longer one is not worth composing
        password = normalize("NFC", " ".join(without_direction_marks(password).split()))
    return password.encode(errors="replace")  # one from the command line need not be valid


def character_columns(character: str) -> int:
    if character < "\u0300" or _SIMPLE.fullmatch(character):
        return 1
    from wcwidth import wcwidth

    return max(0, wcwidth(character))


def clusters(text: str) -> Iterator[tuple[str, int]]:
    """Each thing in clean text that a reader takes for one character, and its columns."""
    if text.isascii() or _SIMPLE.fullmatch(text):
        return zip(text, repeat(1))
    from wcwidth import iter_graphemes, wcswidth

    return ((cluster, max(1, wcswidth(cluster))) for cluster in iter_graphemes(text))


def columns(text: str) -> int:
    """How wide clean text is on a terminal."""
    return len(text) if text.isascii() else sum(width for _, width in clusters(text))


def cut(text: str, width: int) -> str:
    """The longest start of clean text that fits `width` columns, and splits no cluster."""
    end = 0
    for cluster, needed in clusters(text):
        width -= needed
        if width < 0:
            break
        end += len(cluster)
    return text[:end]

"""The names that stand in for one that is taken: `ann-2`, `ann-3` and so on."""

import itertools
import re
from collections.abc import Iterator

from twinwell_protocol.limits import CHARACTERS_PER_COLUMN, MAX_NAME_COLUMNS
from twinwell_protocol.text import cut, name_key


def choices_for(wanted: str) -> Iterator[str]:
    yield wanted
    yield from (_numbered(wanted, number) for number in itertools.count(2))


def is_in_place_of(name: str, wanted: str) -> bool:
    found = re.search(r"-([0-9]{1,6})\Z", name)
    return found is not None and name_key(_numbered(wanted, int(found[1]))) == name_key(name)


def goes_by(name: str, wanted: str) -> bool:
    return name_key(name) == name_key(wanted) or is_in_place_of(name, wanted)


def _numbered(wanted: str, number: int) -> str:
    left = MAX_NAME_COLUMNS - len(f"-{number}")
    return cut(wanted[: left * CHARACTERS_PER_COLUMN], left) + f"-{number}"

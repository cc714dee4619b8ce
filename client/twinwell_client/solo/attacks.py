"""Garbage with no rival behind it. It depends on the frame alone, so undo needs no help."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from twinwell_engine import FPS, WIDTH, Garbage

Arrival = tuple[int, Garbage]  # with its frame
Attacks = Callable[[int, int], Iterable[Arrival]]  # those after one frame, up to another

MOST_LINES_A_MINUTE = 300
_LARGEST = 4


def recorded(arrivals: Sequence[Arrival]) -> Attacks:
    return lambda after, through: [each for each in arrivals if after < each[0] <= through]


def steady(lines_a_minute: int, seed: int) -> Attacks:
    """Attacks of one to four lines, evenly spaced."""
    gap = 60 * FPS * (1 + _LARGEST) // (2 * lines_a_minute)

    def between(after: int, through: int) -> Iterator[Arrival]:
        for count in range(after // gap + 1, through // gap + 1):
            dice = Random(seed + count)
            yield count * gap, Garbage(count, 0, dice.randint(1, _LARGEST), dice.randrange(WIDTH))

    return between

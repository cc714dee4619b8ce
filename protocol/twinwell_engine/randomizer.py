"""Random numbers and the order of pieces, the same on every platform and Python version."""

from .pieces import KINDS
from .units import WIDTH

_MODULUS = 2**31 - 1
_MULTIPLIER = 16807
_QUEUE_LENGTH = 7  # covers the most previews the rules allow


class Generator:
    """The Park-Miller generator. With it a seed deals the bags that it deals in TETR.IO."""

    __slots__ = ("state",)

    def __init__(self, seed: int) -> None:
        self.state = seed % _MODULUS or _MODULUS - 1

    def below(self, limit: int) -> int:
        self.state = self.state * _MULTIPLIER % _MODULUS
        return (self.state - 1) * limit // (_MODULUS - 1)


class PieceQueue:
    """The pieces to come. Nothing else draws from its generator, so all players get the same."""

    __slots__ = ("_bagged", "_generator", "dealt", "upcoming")

    def __init__(self, seed: int, randomizer: str) -> None:
        self._generator = Generator(seed)
        self._bagged = randomizer == "bag"
        self.upcoming = ""
        self.dealt = 0

    def copy(self) -> "PieceQueue":
        twin = PieceQueue(self._generator.state, "bag" if self._bagged else "uniform")
        twin.upcoming, twin.dealt = self.upcoming, self.dealt
        return twin

    def take(self) -> str:
        while len(self.upcoming) <= _QUEUE_LENGTH:
            self.upcoming += self._bag() if self._bagged else KINDS[self._generator.below(7)]
        kind, self.upcoming = self.upcoming[0], self.upcoming[1:]
        self.dealt += 1
        return kind

    def _bag(self) -> str:
        bag = list(KINDS)
        for last in range(len(bag) - 1, 0, -1):
            other = self._generator.below(last + 1)
            bag[last], bag[other] = bag[other], bag[last]
        return "".join(bag)


class WanderingHole:
    """Where the hole goes from one row of an attack to the next. Everyone meets the same moves."""

    __slots__ = ("_generator", "_percent")

    def __init__(self, seed: int, percent: int) -> None:
        self._generator = Generator(seed * 69621 + 5)
        self._percent = percent

    def copy(self) -> "WanderingHole":
        twin = WanderingHole(0, self._percent)
        twin._generator = Generator(self._generator.state)
        return twin

    def after(self, hole: int) -> int:
        moves = self._generator.below(100) < self._percent
        return _another_column(self._generator, hole) if moves else hole


def scattered_holes(seed: int, rows: int) -> list[int]:
    """Holes for the garbage a well starts with: never two in a row in the same column."""
    generator = Generator(seed * 48271 + 11)
    holes = [generator.below(WIDTH)]
    while len(holes) < rows:
        holes.append(_another_column(generator, holes[-1]))
    return holes[:rows]


def _another_column(generator: Generator, column: int) -> int:
    return (column + 1 + generator.below(WIDTH - 1)) % WIDTH

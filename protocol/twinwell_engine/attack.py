"""How many lines a lock sends: one function for each table of docs/rules.md."""

from decimal import Context, Decimal
from functools import cache
from typing import NamedTuple

from .spins import Spin
from .units import FPS

# By the number of lines cleared.
BASE = {Spin.NONE: (0, 0, 1, 2, 4), Spin.MINI: (0, 0, 1, 2, 4), Spin.FULL: (0, 2, 4, 6)}
COMBO = (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)  # the last entry repeats
SURGE_FROM = 4  # the back-to-back count at which a chain is charged
MARGIN_RISE = 8  # thousandths a second
_ONE = 10**9  # fractions are kept in billionths until the final rounding


class Clear(NamedTuple):
    """What one lock did."""

    lines: int
    spin: Spin = Spin.NONE
    perfect: bool = False
    garbage_lines: int = 0

    @property
    def difficult(self) -> bool:
        return self.lines == 4 or (self.lines > 0 and self.spin is not Spin.NONE)


class Chain(NamedTuple):
    """Each count is 0 on the first clear of its run, and -1 when there is no run."""

    combo: int = -1
    back_to_back: int = -1

    def extended(self, difficult: bool) -> "Chain":
        return Chain(self.combo + 1, self.back_to_back + 1 if difficult else -1)


def margin(frame: int, margin_seconds: int) -> int:
    """The factor, in thousandths, by which attacks have grown late in a round."""
    late = max(0, frame // FPS - margin_seconds) if margin_seconds else 0
    return 1000 + MARGIN_RISE * late


def attacks(table: str, before: Chain, clear: Clear, factor: int = 1000) -> tuple[Chain, list[int]]:
    """The chain after a lock, and the separate attacks that the lock makes."""
    if not clear.lines:
        return Chain(-1, before.back_to_back), []
    chain, sent = _TABLES[table](BASE[clear.spin][clear.lines], before, clear, factor)
    return chain, [*filter(None, sent)]


def _lines(base: int, before: Chain, clear: Clear, factor: int) -> tuple[Chain, list[int]]:
    return before.extended(clear.difficult), [base * factor // 1000]


def _guideline(base: int, before: Chain, clear: Clear, factor: int) -> tuple[Chain, list[int]]:
    chain = before.extended(clear.difficult)
    lines = base + (chain.back_to_back > 0) + COMBO[min(chain.combo, len(COMBO) - 1)]
    return chain, [(10 if clear.perfect else lines) * factor // 1000]


def _multiplier(base: int, before: Chain, clear: Clear, factor: int) -> tuple[Chain, list[int]]:
    chain = before.extended(clear.difficult)
    bonus = _ONE if chain.back_to_back > 0 else 0
    if chain.back_to_back > 1:
        whole, fraction = divmod(_log(100 + 80 * chain.back_to_back), _ONE)
        bonus = (1 + whole) * _ONE + (_ONE + fraction) // 3
    lines = _times_combo(base * _ONE + bonus, chain.combo, factor)
    return chain, [lines, 10 * factor // 1000 if clear.perfect else 0]


def _surge(base: int, before: Chain, clear: Clear, factor: int) -> tuple[Chain, list[int]]:
    chain = before.extended(clear.difficult or clear.perfect)
    lines = _times_combo((base + (chain.back_to_back > 0)) * _ONE, chain.combo, factor)
    lines += clear.garbage_lines > 0 and clear.difficult  # one more for digging
    if chain.back_to_back < 0 and before.back_to_back >= SURGE_FROM:
        surge = before.back_to_back * factor // 1000
        third = (surge + 1) // 3
        return chain, [third, third, surge - 2 * third, lines]
    return chain, [lines, 5 * factor // 1000 if clear.perfect else 0]


_TABLES = {"lines": _lines, "guideline": _guideline, "multiplier": _multiplier, "surge": _surge}


def _times_combo(billionths: int, combo: int, factor: int) -> int:
    lines = billionths * (4 + combo) // 4
    if combo >= 2:  # so that singles add up
        lines = max(lines, _log(100 + 125 * combo))
    return lines * factor // (1000 * _ONE)


@cache
def _log(hundredths: int) -> int:
    # Unlike math.log, decimal's logarithm is correctly rounded, so every platform agrees.
    context = Context(prec=20)
    return int(context.ln(Decimal(f"{hundredths}e-2")).scaleb(9, context))

"""How many lines a lock sends."""

from decimal import Context, Decimal
from functools import cache
from typing import NamedTuple

from .spins import Spin
from .units import FPS

# By the number of lines cleared.
BASE = {
    Spin.NONE: (0, 0, 1, 2, 4),
    Spin.MINI: (0, 0, 1, 2, 4),
    Spin.FULL: (0, 2, 4, 6),
}
COMBO = (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)  # the last entry repeats
PERFECT_CLEAR = {"guideline": 10, "multiplier": 10, "surge": 5}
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


def margin(frame: int, margin_seconds: int) -> int:
    """The factor, in thousandths, by which attacks have grown late in a round."""
    if not margin_seconds:
        return 1000
    return 1000 + MARGIN_RISE * max(0, frame // FPS - margin_seconds)


def attacks(table: str, before: Chain, clear: Clear, factor: int = 1000) -> tuple[Chain, list[int]]:
    """The chain after a lock, and the separate attacks that the lock makes."""
    if not clear.lines:
        return Chain(-1, before.back_to_back), []
    difficult = clear.difficult or (clear.perfect and table == "surge")
    chain = Chain(before.combo + 1, before.back_to_back + 1 if difficult else -1)
    base = BASE[clear.spin][clear.lines]

    if table == "lines":
        sent = [base * factor // 1000]
    elif table == "guideline":
        lines = base + (chain.back_to_back > 0) + COMBO[min(chain.combo, len(COMBO) - 1)]
        sent = [(PERFECT_CLEAR[table] if clear.perfect else lines) * factor // 1000]
    else:
        sent = [_multiplied(table, base, chain) * factor // (1000 * _ONE)]
        if table == "surge" and clear.difficult and clear.garbage_lines:
            sent[0] += 1
        if table == "surge" and not difficult and before.back_to_back >= SURGE_FROM:
            surge = before.back_to_back * factor // 1000
            third = (surge + 1) // 3
            sent = [third, third, surge - 2 * third, *sent]
        if clear.perfect:
            sent.append(PERFECT_CLEAR[table] * factor // 1000)
    return chain, [lines for lines in sent if lines]


def _multiplied(table: str, base: int, chain: Chain) -> int:
    lines = base * _ONE
    if table == "multiplier" and chain.back_to_back > 1:
        whole, fraction = divmod(_log(100 + 80 * chain.back_to_back), _ONE)
        lines += (1 + whole) * _ONE + (_ONE + fraction) // 3
    elif chain.back_to_back > 0:
        lines += _ONE
    lines = lines * (4 + chain.combo) // 4
    return max(lines, _log(100 + 125 * chain.combo)) if chain.combo >= 2 else lines


@cache
def _log(hundredths: int) -> int:
    # Unlike math.log, decimal's logarithm is correctly rounded, so every platform agrees.
    context = Context(prec=20)
    return int(context.ln(Decimal(f"{hundredths}e-2")).scaleb(9, context))

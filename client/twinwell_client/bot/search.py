"""Looking ahead: a beam search through the falling piece, the hold and the previews.

Its effort is a width and a depth, never a time, so a bot plays the same on any machine.
"""

from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from twinwell_engine import WIDTH, Piece, Rules, Spin
from twinwell_engine.attack import Chain, Clear, attacks
from twinwell_engine.pieces import GEOMETRIES, KINDS

from .board import LEFT_COLUMN, ROW, WALL, clear_lines, from_cells, from_rows, height, to_cells
from .evaluation import evaluate
from .reach import landings, spawned
from .view import Placement, View, playable
from .weights import Weights

_TOPPED_OUT = -100_000.0
# The next search meets many of this one's positions again.
_REMEMBERED_POSITIONS = 1024
_BRANCHES = 4  # moves followed up for each piece, besides those that clear
_by_value = itemgetter(0)


class Sight(NamedTuple):
    """How much a bot considers."""

    depth: int = 1  # pieces
    width: int = 1  # lines of play kept at each depth
    hold: bool = True
    tucks: bool = True  # and spins


class _Move(NamedTuple):
    """A landing, with all that can be known of it without knowing how play got there."""

    value: float  # `reward` plus the worth of `board`
    reward: float
    board: int
    clear: Clear
    cells: int


class _Line(NamedTuple):
    """A line of play."""

    value: float  # `reward` plus the worth of where it ends
    reward: float  # earned on the way
    board: int
    spare: str  # the piece that may be played instead of the next one
    chain: Chain
    waiting: int  # garbage that can still be cancelled
    risen: int  # garbage that has entered; its holes are unknown, so it is not in `board`
    first: tuple[str, int, Spin] | None  # the kind, cells and spin of its first move


_NO_CLEAR = {spin: Clear(0, spin) for spin in Spin}


class Search:
    """For one set of rules."""

    def __init__(self, rules: Rules, weights: Weights, sight: Sight) -> None:
        self.rules = rules
        self._sight = sight
        if rules.spins == "none" or not sight.tucks:
            weights = weights._replace(slot_2=0, wasted_t=0, spare_t=0)
        if rules.attack == "lines":
            weights = weights._replace(back_to_back=0, combo=0)
        self._weights = weights
        self._spare_worth = {"T": weights.spare_t, "I": weights.spare_i}
        geometry = GEOMETRIES[rules.shapes]
        self._half_height = geometry.spawn[1] // 2
        self._spawn_area = 0
        for kind in KINDS:
            self._spawn_area |= from_cells(Piece(geometry.shapes[kind], *geometry.spawn).cells)
        self._moves_of_new_piece = lru_cache(_REMEMBERED_POSITIONS)(self._spawn_and_move)

    def rank(self, view: View) -> list[tuple[float, Placement]]:
        """Every placement with its value before looking ahead, the best after it first."""
        board = from_rows(view.rows)
        holding = self._sight.hold and self.rules.hold
        # With nothing held, the falling piece is as good as held: either it or the next is played.
        known = (view.held or "") * holding + view.piece.kind + view.previews
        hand, queue = known[: 1 + holding], known[1 + holding :]
        root = _Line(0, 0, board, "", Chain(view.combo, view.back_to_back), view.garbage, 0, None)
        firsts = [
            self._extend(root, start.kind, hand.replace(start.kind, "", 1), move)
            for start in playable(view, board)[: 1 + holding]
            for move in self._moves(board, start)
        ]
        firsts.sort(key=_by_value, reverse=True)

        beam = firsts[: self._sight.width]
        for kind in queue[: self._sight.depth - 1]:
            beam = self._deepen(beam, kind) or beam
        values = {line.first: line.value for line in firsts}
        ranked = dict.fromkeys(line.first for line in beam + firsts)
        return [
            (values[first], Placement(first[0], to_cells(first[1]), first[2]))
            for first in ranked
            if first
        ]

    def _deepen(self, beam: list[_Line], dealt: str) -> list[_Line]:
        width = self._sight.width
        lines = []
        for line in beam:
            options = {dealt: line.spare, line.spare or dealt: line.spare and dealt}
            for kind, spare in options.items():
                for move in self._moves_of_new_piece(line.board, kind):
                    lines.append(self._extend(line, kind, spare, move))
        lines.sort(key=_by_value, reverse=True)
        distinct: dict[tuple[int, str], _Line] = {}
        for line in lines:
            distinct.setdefault((line.board, line.spare), line)
            if len(distinct) == width:
                break
        return list(distinct.values())

    def _extend(self, line: _Line, kind: str, spare: str, move: _Move) -> _Line:
        weights = self._weights
        _, reward, _, _, chain, waiting, risen, first = line
        value, gained, board, clear, cells = move
        if clear.lines:
            if risen:
                clear = clear._replace(perfect=False)
            chain, sent = attacks(self.rules.attack, chain, clear)
            waiting = max(0, waiting - sum(sent))
            reward += weights.attack * sum(sent) + weights.combo * chain.combo
        else:
            if chain.combo >= 0:
                chain = Chain(-1, chain.back_to_back)
            if waiting:
                rising = min(waiting, self.rules.garbage_cap)
                waiting, risen = waiting - rising, risen + rising
        if board << risen * ROW & self._spawn_area:
            reward += _TOPPED_OUT
        top = height(board) + risen + waiting
        value += reward + weights.height * top + self._spare_worth.get(spare, 0)
        if top > self._half_height:
            value += weights.danger * (top - self._half_height) ** 2
        if chain.back_to_back >= 0:
            value += weights.back_to_back
        first = first or (kind, cells, clear.spin)
        return _Line(value, reward + gained, board, spare, chain, waiting, risen, first)

    def _spawn_and_move(self, board: int, kind: str) -> list[_Move]:
        start = spawned(self.rules, board, kind)
        moves = self._moves(board, start) if start else []
        # A clear may be worth more than it looks, for what it sends or cancels.
        return moves[:_BRANCHES] + [move for move in moves[_BRANCHES:] if move.clear.lines]

    def _moves(self, board: int, start: Piece) -> list[_Move]:
        """Best first."""
        weights = self._weights
        wasted = weights.wasted_t if start.kind == "T" else 0
        average_height = board.bit_count() / WIDTH
        moves = []
        for cells, spin in landings(self.rules, board, start, tucks=self._sight.tucks).items():
            after, clear = board | cells, _NO_CLEAR[spin]
            reward = wasted + weights.landing * (cells.bit_length() // ROW - average_height)
            if (after + LEFT_COLUMN) & WALL:
                after, lines = clear_lines(after)
                clear = Clear(lines, spin, perfect=not after)
                if spin is Spin.FULL:
                    reward -= wasted
                elif spin is Spin.MINI:
                    reward += weights.mini
                elif lines < 4:
                    reward += weights.burn + weights.burnt_line * lines
            moves.append(_Move(reward + evaluate(after, weights), reward, after, clear, cells))
        moves.sort(key=_by_value, reverse=True)
        return moves

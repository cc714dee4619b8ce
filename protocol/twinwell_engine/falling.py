"""The falling piece: how it moves, and when it must lock."""

from .kicks import turn
from .pieces import Piece
from .rules import Rules
from .spins import Spin, spin_of
from .stack import Stack


class Falling:
    """Moves set `must_lock` when the rules say so; the well does the locking."""

    __slots__ = (
        "_fallen",
        "_kick",
        "_lowest",
        "_moves",
        "_rules",
        "_stack",
        "must_lock",
        "piece",
        "rested",
        "resting",
        "soft_rows",
    )

    def __init__(self, piece: Piece, stack: Stack, rules: Rules) -> None:
        self._stack = stack
        self._rules = rules
        self._fallen = 0  # part of a row, over the denominator of the speed
        self._moves = 0  # shifts and turns since the lowest row was reached
        self._lowest = piece.y + piece.shape.bottom
        self.rested = 0  # frames of the lock delay used
        self.soft_rows = 0
        self._arrive(piece, None)

    def copy(self, stack: Stack) -> "Falling":
        twin = Falling(self.piece, stack, self._rules)
        twin._fallen, twin._moves, twin._lowest = self._fallen, self._moves, self._lowest
        twin._kick, twin.rested, twin.soft_rows = self._kick, self.rested, self.soft_rows
        return twin

    def state(self) -> tuple[int, ...]:
        shape, x, y = self.piece
        kick = -1 if self._kick is None else self._kick
        timers = (self._fallen, self._moves, self._lowest, self.rested)
        return ord(shape.kind), shape.orientation, x, y, kick, *timers

    @property
    def spin(self) -> Spin:
        if self._kick is None:
            return Spin.NONE
        return spin_of(self._stack, self.piece, self._kick, self._rules.spins)

    def shift(self, dx: int, to_wall: bool) -> None:
        """A slide to the wall uses up one reset, however far it goes."""
        piece, fits, reach = self.piece, self._stack.fits, dx
        if not fits(piece, dx):
            return
        catches = self._rules.locking == "touch"  # on anything that it passes over
        while to_wall and fits(piece, reach + dx) and (not catches or fits(piece, reach, -1)):
            reach += dx
        self._count_move()
        self._arrive(piece.moved(reach, 0), None)

    def turn(self, quarters: int) -> bool:
        turned = turn(self._stack, self.piece, quarters, self._rules.rotation)
        if turned:
            self._count_move()
            self._arrive(*turned)
        return turned is not None

    def drop(self, most: int) -> int:
        """Move down by up to `most` rows, and return how many it was."""
        if self.resting:
            return 0
        rows = 1 if most == 1 else min(most, self._stack.room_below(self.piece))
        self._arrive(self.piece.moved(0, -rows), None)
        return rows

    def frames_until_change(self, speed: tuple[int, int]) -> int:
        if self._in_lock_delay:
            return self._rules.lock_frames - self.rested
        gain, row = speed
        return -((self._fallen - row) // gain)

    def wait(self, frames: int, speed: tuple[int, int]) -> None:
        """Let time pass: no more than `frames_until_change`."""
        if self._in_lock_delay:
            self._fallen = 0
            self.rested += frames
            self.must_lock = self.rested >= self._rules.lock_frames
            return
        gain, row = speed
        rows, self._fallen = divmod(self._fallen + gain * frames, row)
        if rows and not self.drop(rows):
            self.must_lock = True

    @property
    def _in_lock_delay(self) -> bool:
        return self.resting and self._rules.locking == "delay"

    @property
    def _touched(self) -> bool:
        return self.resting and self._rules.locking == "touch"

    def _count_move(self) -> None:
        self._moves += 1
        if self._moves <= self._rules.lock_resets:
            self.rested = 0

    def _arrive(self, piece: Piece, kick: int | None) -> None:
        self.piece = piece
        self._kick = kick
        if piece.y + piece.shape.bottom < self._lowest:
            self._lowest = piece.y + piece.shape.bottom
            self._moves = self.rested = 0
        self.resting = not self._stack.fits(piece, 0, -1)
        resets_spent = self._in_lock_delay and self._moves > self._rules.lock_resets
        self.must_lock = resets_spent or self._touched

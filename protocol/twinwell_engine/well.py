"""One player's game: a stack, a falling piece and garbage, moving through frames."""

import copy
import zlib

from . import attack, gravity
from .events import Attacked, Emptied, Ended, Ending, Event, GarbageRose, Held, Locked, Turned
from .falling import Falling
from .garbage import GarbageQueue
from .inputs import (
    ACTIONS_PER_FRAME,
    QUARTER_TURNS,
    Action,
    Garbage,
    IllegalInputError,
    Input,
    Skip,
)
from .pieces import GEOMETRIES, Piece
from .randomizer import PieceQueue, WanderingHole, scattered_holes
from .rules import NO_HANDICAP, Handicap, Rules
from .spawning import spawned
from .stack import FULL, GARBAGE, Stack
from .units import FPS

# Past a burst of a second's worth, the next piece waits: 20 a second, thrice the best humans.
FRAMES_PER_PIECE = 3
ROW_BY_ROW_FRAMES = 30
CLEAR_PAUSE_FRAMES = 6

_SHIFTS = {
    Action.LEFT: (-1, False),
    Action.RIGHT: (1, False),
    Action.LEFT_WALL: (-1, True),
    Action.RIGHT_WALL: (1, True),
}


class Well:
    """The same seed, rules and inputs give the same well, however the frames are cut up."""

    def __init__(
        self, rules: Rules, seed: int, handicap: Handicap = NO_HANDICAP, *, duel: bool = False
    ) -> None:
        self.rules = rules
        self.handicap = handicap
        self.geometry = GEOMETRIES[rules.shapes]
        self.frame = 0
        self.lines = 0
        self.stack = Stack(self.geometry.height)
        self.queue = PieceQueue(seed, rules.randomizer)
        self.garbage = GarbageQueue(duel)
        self.chain = attack.Chain()
        self.falling: Falling | None = None  # None between pieces and after the end
        self.held: str | None = None
        self.can_hold = rules.hold
        self.ended: Ended | None = None
        self._locks = 0
        self._wandering_hole = WanderingHole(seed, rules.garbage_messiness)
        self._delay = 0  # frames until the next full row goes, or the next piece comes
        self._pieces_paid_until = -FPS
        self._attack_hundredths = 0  # what a handicap's rounding has left over
        self._actions = 0  # in this frame
        self._events: list[Event] = []
        rows = max(rules.dig_rows, handicap.garbage_rows)
        holes = scattered_holes(seed, rows + (rules.dig_more if rules.dig_rows else 0))
        self._holes_to_dig = bytes(holes[rows:])
        for hole in holes[:rows]:
            self.stack.push_garbage(hole)
        self.spawn(self.queue.take())

    def advance(self, frame: int, given: Input | None = None) -> list[Event]:
        """Run up to `frame`, then apply `given`. A well that has ended ignores everything."""
        if frame < self.frame:
            raise IllegalInputError(f"frame {frame} comes after frame {self.frame}")
        while self.frame < frame and not self.ended:
            self._step(frame)
        if given is not None and not self.ended:
            self._apply(given)
        events, self._events = self._events, []
        return events

    @property
    def piece(self) -> Piece | None:
        return self.falling.piece if self.falling else None

    @property
    def previews(self) -> str:
        return self.queue.upcoming[: self.rules.previews]

    @property
    def level(self) -> int:
        return gravity.level(self.rules.gravity, self.lines)

    @property
    def speed(self) -> tuple[int, int]:
        """Gravity in rows a frame, as a numerator and denominator."""
        return gravity.speed(self.rules.gravity, self.frame, self.lines)

    @property
    def accepts_action(self) -> bool:
        """False once this frame has had all the actions it may."""
        return self._actions < ACTIONS_PER_FRAME

    def next_change(self) -> int:
        """The next frame at which something may happen with no input."""
        return self.frame + self._frames_until_change(self.speed)

    def next_change_to_see(self) -> int:
        """The same, or the frame at which waiting garbage becomes ready to enter."""
        ready = [each.ready_frame for each in self.garbage.pending if each.ready_frame > self.frame]
        return min([self.next_change(), *ready])

    def copy(self) -> "Well":
        twin = copy.copy(self)
        twin.stack = self.stack.copy()
        twin.queue = self.queue.copy()
        twin.garbage = self.garbage.copy()
        twin._wandering_hole = self._wandering_hole.copy()
        twin.falling = self.falling.copy(twin.stack) if self.falling else None
        twin._events = []
        return twin

    def checksum(self) -> int:
        """A digest of the state, to catch two engines that have drifted apart."""
        numbers = [self.frame, self.lines, self.queue.dealt, ord(self.held or "\0"), *self.chain]
        numbers += self.falling.state() if self.falling else [self._delay]
        numbers += self.stack.rows
        for pending in self.garbage.pending:
            numbers += pending
        return zlib.crc32(",".join(map(str, numbers)).encode())

    def spawn(self, kind: str) -> None:
        """Make `kind` the falling piece."""
        if piece := spawned(self.rules, kind, self.stack.fits, after_clear=self.chain.combo >= 0):
            self.falling = Falling(piece, self.stack, self.rules)
            self._lock_if_due()
        else:
            self._top_out()
            if not self.ended:
                self.spawn(kind)  # into the well that has just been emptied

    def _frames_until_change(self, speed: tuple[int, int]) -> int:
        wait = self.falling.frames_until_change(speed) if self.falling else self._delay
        return min(wait, FPS - self.frame % FPS)

    def _step(self, limit: int) -> None:
        speed = self.speed
        frames = min(limit - self.frame, self._frames_until_change(speed))
        if self.falling:
            self.falling.wait(frames, speed)
            self._move_clock(frames)
            self._lock_if_due()
        else:
            self._delay -= frames
            self._move_clock(frames)
            if not self._delay and not self.ended:
                self._after_delay()

    def _move_clock(self, frames: int) -> None:
        self.frame += frames
        self._actions = 0
        if 0 < (self.rules.goal_seconds or self.rules.brawl_seconds) * FPS <= self.frame:
            self._end(Ending.FINISHED)

    def _apply(self, given: Input) -> None:
        if isinstance(given, Action):
            if not self.accepts_action:
                raise IllegalInputError(f"more than {ACTIONS_PER_FRAME} actions in one frame")
            self._actions += 1
            if self.falling:
                self._act(self.falling, given)
                self._lock_if_due()
        elif isinstance(given, Garbage):
            self.garbage.arrive(given, self.frame + self.rules.garbage_delay)
        elif isinstance(given, Skip):
            if given.frames < 1:
                raise IllegalInputError("a skip of no frames")
            self._move_clock(given.frames)
        else:
            self._end(Ending.FORFEITED)

    def _act(self, falling: Falling, action: Action) -> None:
        if action in _SHIFTS:
            falling.shift(*_SHIFTS[action])
        elif action in QUARTER_TURNS:
            if falling.turn(QUARTER_TURNS[action]):
                self._events.append(Turned(self.frame))
        elif action is Action.DOWN:
            falling.soft_rows += falling.drop(1)
        elif action is Action.FLOOR and self.rules.hard_drop:
            falling.soft_rows += falling.drop(self.geometry.height)
        elif action is Action.HARD_DROP and self.rules.hard_drop:
            self._lock(falling, falling.drop(self.geometry.height), by_player=True)
        elif action is Action.HOLD and self.can_hold:
            incoming, self.held = self.held or self.queue.take(), falling.piece.kind
            self.can_hold = False
            self._events.append(Held(self.frame))
            self.spawn(incoming)

    def _lock_if_due(self) -> None:
        if self.falling and self.falling.must_lock:
            self._lock(self.falling, 0, by_player=False)

    def _lock(self, falling: Falling, hard_rows: int, *, by_player: bool) -> None:
        spin, stack = falling.spin, self.stack
        rows = stack.place(falling.piece)
        clear = attack.Clear(
            lines=len(rows),
            spin=spin,
            perfect=bool(rows) and all(row in (0, FULL) for row in stack.rows),
            garbage_lines=sum(GARBAGE in stack.kinds[y] for y in rows),
        )
        attacks = self._attacks(clear)
        self._events.append(
            Locked(
                self.frame,
                falling.piece,
                rows,
                clear,
                self.chain,
                sum(attacks),
                self.level,
                falling.soft_rows,
                hard_rows,
                by_player,
            )
        )
        self._locks += 1
        for lines in attacks:
            if left := self.garbage.cancel(lines, opening=self._locks <= self.rules.opener_pieces):
                self._events.append(Attacked(self.frame, left, self.garbage.arrivals))
        self.falling = None
        self.can_hold = self.rules.hold
        if not rows:
            self._raise_garbage()
        self._pieces_paid_until = max(self._pieces_paid_until, self.frame - FPS) + FRAMES_PER_PIECE
        self._delay = max(self._start_clearing(rows), self._pieces_paid_until - self.frame)
        if not self._delay and not self.ended:
            self._after_delay()

    def _attacks(self, clear: attack.Clear) -> list[int]:
        factor = attack.margin(self.frame, self.rules.margin_seconds)
        self.chain, attacks = attack.attacks(self.rules.attack, self.chain, clear, factor)
        scaled = []
        for lines in attacks:
            self._attack_hundredths += lines * self.handicap.attack_percent
            whole, self._attack_hundredths = divmod(self._attack_hundredths, 100)
            scaled.append(whole)
        return scaled

    def _raise_garbage(self) -> None:
        overflowed, cap = False, self.rules.garbage_cap
        for holes, sender in self.garbage.take_ready(self.frame, cap, self._wandering_hole.after):
            for hole in holes:
                overflowed |= not self.stack.push_garbage(hole)
            self._events.append(GarbageRose(self.frame, len(holes), sender))
        if overflowed:
            self._top_out()

    def _start_clearing(self, rows: tuple[int, ...]) -> int:
        """Returns the frames until `_after_delay`."""
        if not rows:
            return 0
        if self.rules.clearing == "row_by_row":
            return ROW_BY_ROW_FRAMES
        for y in reversed(rows):
            self._remove_row(y)
        return CLEAR_PAUSE_FRAMES if self.rules.clearing == "pause" else 0

    def _remove_row(self, y: int) -> None:
        self.stack.remove(y)
        self.lines += 1

    def _after_delay(self) -> None:
        if FULL in self.stack.rows:
            self._remove_row(self.stack.rows.index(FULL))
            self._delay = ROW_BY_ROW_FRAMES
            return
        if self._holes_to_dig:
            self._refill()
        if self._goal_reached():
            self._end(Ending.FINISHED)
        else:
            if self.rules.losing == "centre" and self.stack.filled(*self.geometry.spawn):
                self._top_out()
            if not self.ended:
                self.spawn(self.queue.take())

    def _refill(self) -> None:
        dug = max(0, self.rules.dig_rows - sum(GARBAGE in row for row in self.stack.kinds))
        for hole in self._holes_to_dig[:dug]:
            self.stack.push_garbage(hole)
        self._holes_to_dig = self._holes_to_dig[dug:]

    def _goal_reached(self) -> bool:
        if self.rules.dig_rows and not any(GARBAGE in row for row in self.stack.kinds):
            return True
        return 0 < self.rules.goal_lines <= self.lines

    def _top_out(self) -> None:
        if self.rules.losing == "never":
            self.stack = Stack(self.geometry.height)
        elif self.rules.brawl_seconds:
            self.stack, self.chain = Stack(self.geometry.height), attack.Chain()
            self.garbage.pending.clear()  # or one attack could be worth several knock-outs
            self._events.append(Emptied(self.frame))
        else:
            self._end(Ending.TOPPED_OUT)

    def _end(self, how: Ending) -> None:
        self.falling = None
        self.ended = Ended(self.frame, how)
        self._events.append(self.ended)

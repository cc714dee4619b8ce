"""A bot's hands: they take each piece to where the brain wants it, one key at a time."""

from collections import deque
from collections.abc import Iterator, Sequence

from twinwell_engine import FPS, Action, Piece, Well

from .timing import Key, Pace, time_keys
from .view import Placement, View, pieces_placed, view_of

# Enough for nearly any route: a speed that leaves fewer frames needs several keys a frame.
_KEYS_PER_PIECE = 12


class Pilot:
    """For one round. Each frame: answer `question` if there is one, then apply `actions`.

    The answer may take any number of frames, and the well may go on meanwhile.
    """

    def __init__(self, pieces_per_second: float) -> None:
        self._period = FPS / pieces_per_second
        self._due = 0.0  # the frame at which the piece should lock
        self._placed = -1  # pieces locked before the one that is being steered
        self._needs_answer = False
        self._choices: Sequence[Placement] = ()
        self._keys: deque[Key] = deque()

    def question(self, well: Well) -> View | None:
        """What the brain must now think about, if anything. Each question is given once."""
        if well.piece is None:
            return None
        if self._placed != pieces_placed(well):
            self._placed = pieces_placed(well)
            self._keys.clear()
            # A late piece is made up for by the next, but a long stall is not.
            self._due = min(well.frame, max(self._due, well.frame - self._period / 2))
            self._due += self._period
        elif not self._needs_answer:
            return None
        self._needs_answer = False
        return view_of(well)

    def answer(self, well: Well, view: View, choices: Sequence[Placement]) -> None:
        """Head for the first choice that can be reached from where the piece is now."""
        if well.piece is None or view.placed != pieces_placed(well):
            return
        self._choices = choices
        if self._plan(well, hesitate=True):
            return
        if well.piece == view.piece:
            # Asking again would get the same answer.
            self._choices = [_straight_down(well, well.piece)]
            self._plan(well, hesitate=True)
        else:
            self._needs_answer = True

    def actions(self, well: Well) -> Iterator[Action]:
        """The keys for this frame. Apply each to the well before taking the next."""
        while self._keys and self._keys[0].frame <= well.frame and well.accepts_action:
            if well.piece is None or self._placed != pieces_placed(well):
                return
            if self._keys[0].piece == well.piece:
                yield self._keys.popleft().action
            else:
                # A key came late or frames were skipped, so the rehearsal no longer holds.
                self._needs_answer = not self._plan(well, hesitate=False)

    def _plan(self, well: Well, *, hesitate: bool) -> bool:
        pace = Pace(round(self._due), min(1, self._period / _KEYS_PER_PIECE), hesitate)
        self._keys.clear()
        for index, choice in enumerate(self._choices):
            keys = time_keys(well, choice, pace)
            if keys is not None:
                self._choices = self._choices[index:]
                self._keys.extend(keys)
                return True
        return False


def _straight_down(well: Well, piece: Piece) -> Placement:
    return Placement(piece.kind, piece.moved(0, -well.stack.room_below(piece)).cells)

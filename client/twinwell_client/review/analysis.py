"""The review of one player's round, worked out a little at a time."""

from collections import deque
from collections.abc import Iterator

from twinwell_engine import Rules
from twinwell_protocol.workload import JUDGED_PIECES

from ..replays.timeline import Timeline
from .judge import Judge, Mistake
from .story import Course, Fall, fall_of, rival_of
from .turns import Reading, Turn, follow


class Analysis:
    """It is whole once `steps` is used up, and can be read from another thread meanwhile."""

    def __init__(self, timeline: Timeline, seat: int) -> None:
        self.replay, self.seat = timeline.replay, seat
        self.pieces = len(timeline.locks[seat])
        # Past the limit, only the last pieces are judged.
        self.judged = min(self.pieces, JUDGED_PIECES.given([self.replay.streams[seat]]))
        self.courses: list[Course] = []  # the player's, then any rival's
        self.fall: Fall | None = None
        self.mistakes: list[Mistake] = []  # worst first
        self.share_done = 0.0
        self.finished = False
        self.steps = self._work(rival_of(self.replay, seat, timeline.last_attackers[seat]))

    def run(self) -> "Analysis":
        for _ in self.steps:
            pass
        return self

    def _work(self, rival: int | None) -> Iterator[None]:
        turns: deque[Turn] = deque(maxlen=self.judged)
        courses = [Course(seat, []) for seat in (self.seat, rival) if seat is not None]
        for course in courses:
            for each in follow(self.replay, course.seat):
                if isinstance(each, Reading):
                    course.readings.append(each)
                elif course.seat == self.seat:
                    turns.append(each)
                yield
        self.fall, self.courses = fall_of(self.replay, courses), courses
        judge = Judge(Rules.from_data(self.replay.header.rules), alone=rival is None)
        # From the end, where a round is lost, so that the first findings matter most.
        for done, turn in enumerate(reversed(turns), 1):
            if mistake := judge.mistake_in(turn):
                self.mistakes = sorted([mistake, *self.mistakes], key=lambda each: -each.loss)
            self.share_done = done / len(turns)
            yield
        self.finished = True

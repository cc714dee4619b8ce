"""The work that waits for the disk. Saves go in order, and none is given up."""

import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from .. import limits
from .store import Store

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    work: Callable[[Store], Any]
    done: Callable[[Any], None]
    failed: Callable[[str], None]  # called at most once, with why. A save is still tried again.
    may_overtake: bool = False  # may go ahead of a save that keeps failing
    told: bool = False

    def tell(self, why: str) -> None:
        if not self.told:
            self.told = True
            self.failed(why)


class Failure(NamedTuple):
    why: str
    passing: bool = True  # the disk's fault and not ours, so trying again can help


class DiskQueue:
    def __init__(self) -> None:
        self.saves: deque[Job] = deque()
        self.questions: deque[Job] = deque()
        self.on_job: Callable[[], None] = lambda: None
        self.after_saves: Job | None = None  # a question to ask whenever some have been written
        self._trouble, self._retry_at = "", -math.inf

    def __len__(self) -> int:
        return len(self.saves) + len(self.questions)

    def save(self, job: Job) -> None:
        self.saves.append(job)
        self.on_job()

    def ask(self, job: Job) -> None:
        if len(self.questions) >= limits.MAX_WAITING_QUESTIONS:
            job.tell("the server's disk cannot keep up")
        else:
            self.questions.append(job)
            self.on_job()

    def try_again(self) -> None:
        self._retry_at = -math.inf

    def next(self, now: float) -> Job | None:
        """It stays queued until `finish`. A new save is tried at once, so a failure is told."""
        if self.saves and (now >= self._retry_at or not self.saves[-1].told):
            return self.saves[0]
        return self.questions[0] if self.questions else None

    def finish(self, job: Job, outcome: object, now: float) -> None:
        is_save = bool(self.saves) and job is self.saves[0]
        if is_save and isinstance(outcome, Failure) and outcome.passing:
            self._put_off(outcome.why, now)
            return
        (self.saves if is_save else self.questions).popleft()
        if is_save and self.after_saves and self.after_saves not in self.questions:
            self.questions.appendleft(self.after_saves)
        if is_save and self._trouble:
            log.warning("the disk can be written again, and what was waiting is being saved")
            self._trouble, self._retry_at = "", -math.inf
        if isinstance(outcome, Failure):
            job.tell(outcome.why)
        else:
            job.done(outcome)

    def _put_off(self, why: str, now: float) -> None:
        if why != self._trouble:
            log.error("%s. Saves wait until it can, and are lost if it is stopped first", why)
        self._trouble, self._retry_at = why, now + limits.SAVE_RETRY_SECONDS
        self.saves = deque(sorted(self.saves, key=lambda job: not job.may_overtake))
        for job in list(self.saves):
            job.tell(f"{why}, and will save it once it can")

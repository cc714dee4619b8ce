"""Taking runs of the daily. Each is played off the loop, and only then goes to the history."""

from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.daily import CheckedRun, RunError, check_run, day_at, is_open, unpack_run

from .. import limits
from ..bucket import Buckets
from ..errors import RefusalError, refusing
from .people.person import Person
from .ports import Archive, OffLoop


class DailyChecks:
    """`off_loop` is not that of the passwords, so that no login waits behind a run."""

    def __init__(self, archive: Archive, off_loop: OffLoop) -> None:
        self._archive, self._off_loop = archive, off_loop
        self._rates = Buckets(*limits.DAILY_RUN_RATE)
        self._waiting: list[str] = []  # the address of each run

    def enter(self, person: Person, request: m.EnterDaily, now: float) -> None:
        if person.bot:
            raise RefusalError("bot", "bots do not enter the daily")
        if not person.owner:
            raise RefusalError("no_identity", "your client keeps no identity to enter it under")
        if not is_open(request.day, date := self._archive.date()):
            if request.day < day_at(date):
                raise RefusalError("day", "that day is over")
            raise RefusalError("day", "that day has not begun on the server; check your clock")
        self._archive.check_not_swamped()
        with refusing("run"):
            stream = unpack_run(request.run)
        cost = max(len(stream), limits.LEAST_DAILY_RUN_BYTES)
        origin, name, owner = person.origin, person.record_name, person.owner
        if (
            len(self._waiting) >= limits.MAX_WAITING_RUNS
            or self._waiting.count(origin) >= limits.WAITING_RUNS_PER_ADDRESS
            or not self._rates.of(origin, now).take(now, cost)
        ):
            raise RefusalError("rate", "the server has too many runs to check; wait a moment")

        def checked(run: CheckedRun | RunError) -> None:
            self._waiting.remove(origin)
            if isinstance(run, RunError):
                person.send(m.Refused(m.kind_of(request), "run", str(run)))
            else:
                self._archive.enter_daily(request.day, name, owner, run, person.send)

        self._waiting.append(origin)
        self._off_loop(partial(_check, request.day, stream), checked)


def _check(day: int, stream: bytes) -> CheckedRun | RunError:
    try:
        return check_run(day, stream)
    except RunError as error:
        return error

"""The lessons, one task at a time. Nothing falls until the player drops it."""

from collections.abc import Callable, Iterator

from twinwell_protocol.counting import listed
from twinwell_protocol.messages import Role

from ...cells.canvas import Row, cells
from ...controls.control import Control
from ...drawing.panel import Figure, WellView
from ...runtime import NEVER
from ...solo.game import SoloGame
from ...training.goals import Lesson, Task
from ...training.lessons import LESSONS
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.intents import Intents, WakeAt
from .coached import Coached, show_only

_CORE = sum(not lesson.optional for lesson in LESSONS)
# How long the well is left as it is, to be looked at.
_DONE_SECONDS, _CHANGED_SECONDS, _MISSED_SECONDS = 0.5, 1.3, 0.9


class Tutorial(Coached):
    name, gives_way = "tutorial", True
    about = "Short lessons to play. Nothing falls until you drop it, and any lesson can be skipped."

    def __init__(self, context: Context) -> None:
        self._number, self._task_number = context.bookmarks.lesson, 0
        self._missed = False
        super().__init__(context)

    @property
    def _lesson(self) -> Lesson:
        return LESSONS[self._number]

    @property
    def _task(self) -> Task:
        return self._lesson.tasks[self._task_number]

    @property
    def _passed(self) -> bool:
        return self.frozen and self._goes_on_at == NEVER

    @property
    def is_playing(self) -> bool:
        return super().is_playing and not self._passed

    def new_game(self, starts_at: float) -> SoloGame:
        self.frozen, self._goes_on_at = False, NEVER
        self._go_on: Callable[[], Intents] = self.restart
        return SoloGame(self._task.start(), self.context.now, gravity=False)

    def is_over(self) -> bool:
        return False

    def figures(self) -> list[Figure]:
        return []

    def tools(self) -> list[Binding]:
        meaning = self.unhinted("previous lesson" if self._number else "")
        before = on("shift+tab", meaning, lambda: self._open(max(0, self._number - 1)))
        if not self._passed:
            return [on("tab", "skip this lesson", self._next_lesson), before]
        last = self._lesson is LESSONS[-1]
        more = "finish" if last else "two more lessons" if self._number + 1 == _CORE else "next"
        done = [on("escape", "finish", self.leave)] if self._number + 1 == _CORE else []
        return [on("enter tab", more, self._next_lesson), *done, before]

    def closed(self, *, on_purpose: bool) -> None:
        following = (self._number + 1) % len(LESSONS)
        self.context.bookmarks.lesson = following if self._passed else self._number

    def undo(self) -> None:
        self.frozen, self._goes_on_at = False, NEVER
        super().undo()

    def control(self, control: Control) -> Intents:
        return super().control(control) if self.closes_at == NEVER else None

    def react(self) -> Iterator[Intents]:
        now, task, track = self.context.now, self._task, self.game.track
        if now >= self._goes_on_at:
            yield [self._go_on(), WakeAt(now)]
        elif not self.frozen and task.is_done(track):
            self.freeze()
            self._missed = False
            if task is not self._lesson.tasks[-1]:
                changed = track.stats.lines or track.stats.received
                self._after(_CHANGED_SECONDS if changed else _DONE_SECONDS, self._next_task)
        elif not self.frozen and task.is_missed(track):
            self.freeze()
            self._missed = True
            self._after(_MISSED_SECONDS, self.restart)
        yield WakeAt(self._goes_on_at)

    def decorate(self, view: WellView) -> None:
        view.marks = () if view.track.stats.pieces else self._task.outline
        show_only(view, len(self._task.queue))

    def advice(self) -> list[Row]:
        theme, lesson = self.theme, self._lesson
        place = "Extra" if lesson.optional else f"Lesson {self._number + 1} of {_CORE}"
        rows = [cells(f"{place}: ", theme.muted) + cells(lesson.title, theme.bold), []]
        if self._passed:
            rows += [cells("Well done!", theme.good), [], self.words(lesson.learnt)]
        else:
            rows.append(self.words(self._task.say))
            if self._missed:
                rows += [[], self.words(self._task.missed, theme.warn)]
            elif self.frozen:
                rows += [[], cells("Good.", theme.good)]
        if waiting := self._waiting_for_us():
            how = self.context.wording.press("escape", "leave")
            rows += [[], cells(f"Ready to play: {waiting}. {how} for the room.", theme.warn)]
        return rows

    def _waiting_for_us(self) -> str:
        session = self.context.connection.session if self.context.connection else None
        if not (session and session.room and (me := session.me)):
            return ""
        ready = [each.name for each in session.room.members if each.ready and not each.bot]
        return "" if me.ready or me.role != Role.SEATED else listed(ready)

    def _after(self, seconds: float, go_on: Callable[[], Intents]) -> None:
        self._goes_on_at, self._go_on = self.context.now + seconds, go_on

    def _next_task(self) -> Intents:
        self._task_number += 1
        return self.restart()

    def _next_lesson(self) -> Intents:
        last = self._lesson is LESSONS[-1]
        return [self._open(0), self.back()] if last else self._open(self._number + 1)

    def _open(self, number: int) -> Intents:
        self._number, self._task_number, self._missed = number, 0, False
        return self.restart()

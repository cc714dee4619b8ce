"""Watching a replay."""

from collections.abc import Callable

import trio

from twinwell_engine import FPS
from twinwell_protocol.replay import Replay, ReplayError

from ..drawing.guide import guide_rows
from ..drawing.playback import Playback
from ..drawing.widgets import Hint, draw_dialog
from ..errors import ClientError
from ..replays.timeline import Timeline
from ..terminal.canvas import Canvas, cells
from .screen import NEVER, Screen
from .shell import Shell
from .take_over import TakeOver

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SEEK_FRAMES = 5 * FPS
_DIRECTIONS = {"left": -1, "right": 1, "down": -1, "up": 1, ",": -1, ".": 1, "b": -1, "n": 1}
_LONGEST_STEP = 0.25  # seconds; after a suspension the replay goes on from where it was


class Loading(Screen):
    """Plays the round through on a thread, which a large one needs, and then shows it."""

    overlay = True

    def __init__(self, shell: Shell, load: Callable[[], Replay], seat: int = 0) -> None:
        super().__init__(shell)
        self._scope = trio.CancelScope()
        shell.tasks.start_soon(self._load, load, seat)

    def draw(self, canvas: Canvas, now: float) -> None:
        draw_dialog(
            canvas, self.theme, "Replay", [cells("Loading…", self.theme.text)], self.hints()
        )

    def close(self, *, on_purpose: bool) -> None:
        self._scope.cancel()

    async def _load(self, load: Callable[[], Replay], seat: int) -> None:
        try:
            with self._scope:
                timeline = await trio.to_thread.run_sync(
                    lambda: Timeline(load(), trio.from_thread.check_cancelled)
                )
                if self in self.shell.stack:
                    self.shell.swap(self, Viewer(self.shell, timeline, seat))
        except (ClientError, ReplayError) as error:
            self.back()
            self.shell.notify(
                f"that replay {error}" if isinstance(error, ReplayError) else str(error)
            )


class Viewer(Screen):
    about = (
        "Enter takes over the large well as it is now, to find out whether you could have "
        "survived. A big attack is four lines or more. 0 to 9 jump by tenths of the round."
    )

    def __init__(self, shell: Shell, timeline: Timeline, seat: int = 0) -> None:
        super().__init__(shell)
        self._timeline, self._playback = timeline, Playback(timeline, seat)
        self._speed = _SPEEDS.index(1)
        self._paused = False
        self._position = 0.0  # in frames
        self._ticked_at = NEVER

    def hints(self) -> list[Hint]:
        return [
            ("Space", "play" if self._paused else "pause"),
            ("← →", "seek"),
            ("↑ ↓", "speed"),
            (", .", "piece"),
            ("B N", "attack"),
            ("Tab", "well"),
            ("Enter", "play on"),
            ("Esc", "back"),
        ]

    def tick(self, now: float) -> float:
        passed, self._ticked_at = max(0, min(now - self._ticked_at, _LONGEST_STEP)), now
        if self._paused:
            return NEVER
        self._position = min(
            self._position + passed * FPS * _SPEEDS[self._speed], self._timeline.frames
        )
        self._playback.play_to(int(self._position))
        self._paused = self._position == self._timeline.frames
        return now + 1 / FPS

    def draw(self, canvas: Canvas, now: float) -> None:
        theme = self.theme
        state = "paused" if self._paused else "playing"
        done = round(12 * self._position / max(1, self._timeline.frames))
        aside = [
            cells(" " + "█" * done, theme.accent) + cells("░" * (12 - done), theme.frame),
            cells(f" {state} {_SPEEDS[self._speed]:g}x", theme.warn),
            [],
            *guide_rows([*self.hints(), ("?", "help")], theme),
        ]
        self._playback.draw(canvas, theme, aside)

    def press(self, name: str, now: float) -> None:
        timeline, playback, direction = self._timeline, self._playback, _DIRECTIONS.get(name, 0)
        before = timeline.frame
        if name == "space":
            self._paused, self._ticked_at = not self._paused, now
            if timeline.frame == timeline.frames:
                timeline.seek(0)
        elif name in ("left", "right"):
            timeline.seek(timeline.frame + direction * _SEEK_FRAMES)
        elif name in ("up", "down"):
            self._speed = max(0, min(self._speed + direction, len(_SPEEDS) - 1))
        elif name in (",", "."):
            self._paused = True
            timeline.step(playback.seat, direction)
        elif name in ("b", "n") and (attacker := timeline.jump_to_attack(direction)) is not None:
            playback.seat = attacker if len(timeline.tracks) > 2 else playback.seat
        elif name in ("b", "n"):
            self.shell.notify(f"no big attack {'after' if direction > 0 else 'before'} this")
        elif name in ("home", "end", *"0123456789"):
            timeline.seek(timeline.frames * int({"home": "0", "end": "10"}.get(name, name)) // 10)
        elif name in ("tab", "shift+tab"):
            playback.seat = (playback.seat + (1 if name == "tab" else -1)) % len(timeline.tracks)
        elif name == "enter":
            self._take_over()
        if timeline.frame != before:
            self._position = timeline.frame
            playback.forget_effects()

    def _take_over(self) -> None:
        if self._timeline.tracks[self._playback.seat].well.ended:
            self.shell.notify("that well is out by now; seek back first")
        else:
            self._paused = True
            self.shell.push(TakeOver(self.shell, self._timeline, self._playback.seat))

"""What a solo game and a taken-over replay share: one well, pause, restart and an ending."""

from collections.abc import Callable, Iterator

from twinwell_engine import Ending

from ...cells.canvas import Row, Window, cells, wrap
from ...cells.scene import Part, drawn_now, part
from ...controls.control import Control
from ...drawing.arena import arena, lay_out, main_well
from ...drawing.effects import Effects
from ...drawing.guide import guide_rows
from ...drawing.layout import Layout
from ...drawing.overlays import draw_dialog
from ...drawing.page import TEXT_WIDTH, Hint, hint_rows, paragraph
from ...drawing.panel import Figure, WellView
from ...drawing.skins import skin_of
from ...net.events import Called, SessionEvent
from ...runtime import NEVER
from ...solo.game import SoloGame
from ...ui.bindings import Binding, Button, buttons_of, on
from ...ui.context import Context
from ...ui.dialogs import Confirm
from ...ui.intents import Intents, WakeAt
from ...ui.playable_well import PlayableWell
from ...ui.screen import RESULT_DEAF_SECONDS, Push, Screen

_READY_SECONDS = 0.6  # time to see the first pieces and charge a key
_CLOCK_SECONDS = 0.1
_ENDING_SHOWS_AFTER = 0.4
_DIALOG_FRAME, _MOST_ENDING_WIDTH = 4, 72  # columns


class PlayingAlone(Screen):
    has_well = True
    name = ""
    gives_way = False  # to a call to a match
    closes_at = NEVER
    ending: tuple[str, Callable[[int], list[Row]]] | None  # a title, and what to say in a width
    _ended_at: float

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._playable = PlayableWell(
            context, lambda: self.game, lambda move: self.game.count_press(move)
        )
        self._start()

    @property
    def is_playing(self) -> bool:
        return not (self.ending or self.game.paused)

    def new_game(self, starts_at: float) -> SoloGame:
        raise NotImplementedError

    def figures(self) -> list[Figure]:
        raise NotImplementedError

    def is_over(self) -> bool:
        return self.game.well.ended is not None

    @property
    def finished(self) -> bool:
        """Whether the well has reached its goal."""
        return (ended := self.game.well.ended) is not None and ended.how is Ending.FINISHED

    @property
    def how_it_ended(self) -> str:
        return "FINISHED" if self.finished else skin_of(self.game.well.rules).game_over

    def conclude(self) -> Intents:
        """Called once, when the game is over. Sets `ending`."""
        raise NotImplementedError

    def abandon(self) -> Intents:
        """The player is leaving this game, for another or for good."""
        return None

    def ending_bindings(self) -> list[Binding]:
        return []

    def closed(self, *, on_purpose: bool) -> Intents:
        return self.abandon()

    def bindings(self) -> list[Binding]:
        playable, game, now = self._playable, self.game, self.context.now
        return [
            *(each._replace(meaning="") for each in self._dialog_bindings()),
            *playable.moves(),
            playable.binding("undo", "undo" if game.can_undo else "", self.undo),
            playable.binding("pause", "" if game.timeless else "pause", lambda: game.pause(now)),
            playable.binding("restart", "restart", self.restart),
            on("escape", "leave", self.leave),
        ]

    def buttons(self) -> list[Button]:
        others = [each for each in super().buttons() if each.key != "pause"]
        return buttons_of(self._dialog_bindings()) + ([] if self.ending else others)

    def leave(self) -> Intents:
        text = "It is paused while you decide."
        return Push(Confirm(self.context, "Leave the game?", text, "leave", self.back))

    def hear(self, event: SessionEvent) -> None:
        if self.gives_way and isinstance(event, Called):
            # Not at once, or keys meant for a piece would land on the screen below.
            self.closes_at = self.context.now + RESULT_DEAF_SECONDS

    def tick(self) -> Iterator[Intents]:
        now = self.context.now
        yield self.back() if now >= self.closes_at else WakeAt(self.closes_at)
        if self.ending:
            shows_at = self._ended_at + _ENDING_SHOWS_AFTER
            yield WakeAt(
                min(self._playable.effects.age(now), shows_at if now < shows_at else NEVER)
            )
            return
        self.game.advance(now)
        yield self._playable.tick()
        due = self.game.advance(now)
        if self.is_over():
            self._ended_at = now
            yield [self.conclude(), WakeAt(now)]
        elif not self.game.paused:
            if (countdown := self.game.countdown(now)) > 0:
                yield WakeAt(now + countdown)
            yield WakeAt(due if self.game.timeless else min(due, now + _CLOCK_SECONDS))

    def scene(self, window: Window) -> Iterator[Part]:
        theme, game, now = self.theme, self.game, self.context.now
        view = WellView(game.track, self._playable.effects, self.name, figures=self.figures())
        if game.countdown(now) > 0:
            view.banner = [cells("READY", theme.good), *self.context.mode_rows]
        yield from self.well_scene(window, view)
        worded, answers = self.context.wording.hints, self._dialog_bindings()
        width = window.width - _DIALOG_FRAME
        if self.ending and now >= self._ended_at + _ENDING_SHOWS_AFTER:
            (title, say), hints = self.ending, worded(answers)
            rows = self._fitted(say(width), hints, Window(width, window.height))
            ending = theme, title, rows, hints, 0.25, self.scroll
            yield drawn_now(window, lambda canvas: draw_dialog(canvas, *ending))
        elif game.paused and not self.ending and not self.covered:
            rows = paragraph(self.context.keyboard_mode, theme.muted, min(width, TEXT_WIDTH))
            yield part(draw_dialog, theme, "Paused", rows, worded(answers + self._ways_out()))

    def layout(self, window: Window) -> Layout:
        return lay_out(*window, 0, self.theme.large)

    def well_scene(self, window: Window, view: WellView) -> Iterator[Part]:
        theme = self.theme
        layout = self.layout(window)
        yield main_well(layout, view.track.well, view.effects, theme)
        yield from arena(layout, theme, view, [], guide_rows(theme, *self.hints()))

    def control(self, control: Control) -> Intents:
        now = self.context.now
        if self._ended_at <= now < self._ended_at + RESULT_DEAF_SECONDS:
            self._playable.handling.release_all()
            return None
        answers = {"enter", "escape"}
        if self.ending:
            answers.update("yn", ("up", "down"), *(each.acts for each in self.ending_bindings()))
        if not self.is_playing and control.pressed and answers.intersection(control.in_menus):
            return self.press(*control.in_menus)  # an answer, even if it is a move too
        return self._playable.take(control, self.press)

    def lose_keys(self) -> None:
        self._playable.handling.release_all()
        if not self.ending:
            self.game.pause(self.context.now)

    def _fitted(self, rows: list[Row], hints: list[Hint], room: Window) -> list[Row]:
        """An ending gives up its blank rows before any of its words."""
        rows = [line for row in rows for line in wrap(row, min(room.width, _MOST_ENDING_WIDTH))]
        most = room.height - len(hint_rows(hints, self.theme, room.width)) - 3
        return rows if len(rows) <= most else [row for row in rows if row]

    def _dialog_bindings(self) -> list[Binding]:
        """The keys of the pause or ending dialog, which win over those of play."""
        if self.ending:
            return [
                on("enter y", "play again", self.restart),
                *(
                    [self._playable.binding("undo", "undo", self.undo)]
                    if self.game.can_undo
                    else []
                ),
                *self.ending_bindings(),
                on("escape n", "back", self.back),
            ]
        return [on("enter pause", "go on", self.unpause)] if self.game.paused else []

    def unpause(self) -> None:
        if self.game.paused:
            self.game.resume(self.context.now + _READY_SECONDS)

    def _ways_out(self) -> list[Binding]:
        return [each for each in self.offers() if each.meaning in ("restart", "leave")]

    def _start(self) -> None:
        self.game = self.new_game(self.context.now + _READY_SECONDS)
        self._play_on()

    def _play_on(self) -> None:
        self.ending, self._ended_at, self.scroll.at = None, NEVER, 0
        self.game.events.clear()
        self._playable.effects = Effects()

    def undo(self) -> None:
        if self.game.can_undo:
            self.game.undo(self.context.now + (_READY_SECONDS if self.ending else 0))
            self._play_on()

    def restart(self) -> Intents:
        leaving = self.abandon()
        self._start()
        return leaving

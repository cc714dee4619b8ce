"""The stack of screens: events go to them, their intents are carried out, and the top is drawn."""

from collections.abc import Callable
from functools import partial

from ..cells.canvas import Canvas
from ..cells.keys import Event, Gesture, Key, Mouse, Paste, Phase, Report, typed
from ..drawing.layout import MIN_HEIGHT, MIN_WIDTH
from ..drawing.overlays import draw_notice, draw_too_small
from ..drawing.targets import HintTarget, ShareTarget, target_at
from ..drawing.theme import Theme
from ..errors import ClientError
from ..hosting.stay import Stay
from ..profile.controls import KeyTable
from ..profile.settings import Settings
from ..runtime import NEVER, Alarm, T
from . import intents as i
from .context import Context, Surroundings
from .dialogs import Confirm
from .help import Help
from .notices import Notices
from .screen import Pop, Push, Screen, Swap, Uncover

_NOTICE_ROWS, _NOTICE_ROWS_IN_PLAY = 7, 3
_AFTER_MOVE_SECONDS = 0.004
_QUESTION_MARKS = ("?", "؟", "？")


class Shell:
    """`ended` is called when the last screen has closed, with the error that closed it."""

    def __init__(
        self,
        surroundings: Surroundings,
        settings: Settings,
        ended: Callable[[ClientError | None], object],
    ) -> None:
        self._around, self._ended = surroundings, ended
        self._runtime, self._terminal = surroundings.runtime, surroundings.terminal
        may_launch = surroundings.launcher is not None
        theme, now = self._apply(settings), self._runtime.now()
        self.context = Context(surroundings.profile, may_launch, settings, theme, now)
        self.context.page_server = surroundings.page.server if surroundings.page else None
        self.context.key_caps = self._terminal.key_caps
        self.stack: list[Screen] = []
        self._alarm = Alarm(self._runtime, self._wake)
        self._stays: list[Stay] = []  # ours, and any that are still saying goodbye
        self._top: Screen | None = None
        self._drawn_alone: Screen | None = None  # the top screen, if it is drawn and uncovered
        self._drawn_notice = ""
        self._gave_way = False  # to a key, since the last whole frame
        self._quit_question: Screen | None = None
        self._notices = Notices()
        self._error: ClientError | None = None

    def do(self, intents: i.Intents, source: Screen | None = None) -> None:
        self.context.now = self._runtime.now()
        self._carry_out(intents, source)
        self._settle()

    def end(self, *, on_purpose: bool) -> None:
        self.do([Pop(screen, on_purpose) for screen in self.stack[:1]])

    def handle(self, event: Event) -> None:
        if not self.stack:
            return
        top, self.context.held_keys = self.stack[-1], self._terminal.held_keys
        self.context.key_source, self.context.now = self._terminal.source, self._runtime.now()
        if isinstance(event, Mouse) or (isinstance(event, Key) and event.phase is Phase.PRESS):
            self._notices.count_as_read()
        if isinstance(event, Key):
            self.do(self._key(event, top), top)
            if top is self._drawn_alone and (move := top.draw_move()):
                # The piece first, and the rest of the screen once the terminal has had that.
                self._terminal.show(*move)
                self._alarm.set(self._runtime.now() + _AFTER_MOVE_SECONDS)
                return
        elif isinstance(event, Mouse):
            self.do(self._mouse(event, top), top)
        elif isinstance(event, Paste):
            self.do(top.paste(event), top)
        elif event is Report.FOCUS_LOST:
            top.lose_keys()
        elif event is Report.WIDE_SYMBOLS:
            self.context.theme = self._apply(self.context.settings)
        self.refresh()

    def refresh(self) -> None:
        self._tick()
        if self.stack:
            self._terminal.show(self._draw())

    def _wake(self) -> None:
        """Time has passed or the server has spoken, which often changes little or nothing."""
        self._tick()
        if not self.stack:
            return
        top = self.stack[-1]
        unchanged = top is self._drawn_alone and self._notice_now() == self._drawn_notice
        if unchanged and (changes := top.draw_changes()):
            if changes[1].rows:
                self._terminal.show(*changes)
        elif not self._gave_way and self._terminal.key_waiting():
            self._gave_way = True
            self._alarm.set(self._runtime.now() + _AFTER_MOVE_SECONDS)
        else:
            self._terminal.show(self._draw())

    def _tick(self) -> None:
        self._alarm.cancel()
        self.context.now = self._runtime.now()
        self._pass_on_news()
        for screen in self.stack:  # it sees those that a screen puts above itself
            self._carry_out(screen.tick(), screen)
        self._settle()

    def _key(self, key: Key, top: Screen) -> i.Intents:
        # For a player who has bound Ctrl, Ctrl-C in play is two moves that overlap.
        is_slip = key.modifiers and self._ctrl_is_bound and top.is_playing
        if key.phase is Phase.PRESS and not is_slip:
            # A tab can neither quit nor be suspended.
            match "" if self._around.page else key.name:
                case "ctrl+c":
                    return self._ask_to_quit(top)
                case "ctrl+z":
                    self._terminal.suspend()
                    return None
                case "ctrl+l":
                    self._terminal.painter.forget()
                    return None
            if key.text in _QUESTION_MARKS and not top.takes_text and not top.overlay:
                return Push(Help(self.context, top))
        return top.key(key)

    def _mouse(self, mouse: Mouse, top: Screen) -> i.Intents:
        if mouse.gesture is Gesture.WHEEL_UP:
            return top.press("wheel_up", "up")
        if mouse.gesture is Gesture.WHEEL_DOWN:
            return top.press("wheel_down", "down")
        # Drawn alone, so that what shows from under a dialog cannot be clicked.
        canvas = Canvas(self._terminal.width, self._terminal.height, self.context.theme.text)
        if canvas.width >= MIN_WIDTH and canvas.height >= MIN_HEIGHT:
            top.draw(canvas)
        target = target_at(canvas, mouse.x, mouse.y)
        if mouse.gesture is Gesture.DRAG and not isinstance(target, ShareTarget):
            return None
        if target == HintTarget("?", "help", "?"):
            return self._key(typed("?"), top)
        return top.click(target)

    def _ask_to_quit(self, top: Screen) -> i.Intents:
        warning = " ".join(filter(None, (screen.quit_warning() for screen in self.stack)))
        if not warning or top is self._quit_question:
            return i.Quit()
        self._quit_question = Confirm(self.context, "Quit?", warning, "quit", i.Quit)
        return Push(self._quit_question)

    def _carry_out(self, intents: i.Intents, source: Screen | None) -> None:
        if isinstance(intents, i.Intent):
            self._carry_out_one(intents, source)
        elif intents is not None:
            for each in intents:
                self._carry_out(each, source)

    def _carry_out_one(self, intent: i.Intent, source: Screen | None) -> None:
        context, around = self.context, self._around
        match intent:
            case i.Watch(key):
                self._terminal.watch(key)
            case i.WakeAt(due):
                self._alarm.set(due)
            case i.Play(sound, or_bell):
                if around.speaker.works:
                    around.speaker.play(sound)
                elif or_bell and context.settings.volume:
                    self._terminal.write("\a")
            case Push() | Pop() | Uncover() | Swap():
                self._navigate(intent)
            case i.Notify(text):
                self._notices.add(text, context.now)
                self._invalidate()
            case i.Copy(text):
                self._terminal.copy(text)
            case i.Configure(settings):
                context.settings, context.theme = settings, self._apply(settings)
                self._invalidate()
            case i.Work():
                self._work(intent, source)
            case i.Connect(plan):
                needs = around.runtime, around.connect, around.profile, around.launcher
                context.stay = Stay(plan, *needs, partial(self._alarm.set, -NEVER))
                self._stays.append(context.stay)
            case i.Disconnect(on_purpose) if context.stay:
                context.stay.end(on_purpose=on_purpose)
                context.stay = None
            case i.Send(message) if context.stay:
                context.stay.session.request(message)
            case i.Ignore(name, ignored) if context.stay:
                context.stay.session.chat.ignore(name, ignored=ignored)
            case i.AskForFile(suffix, most_bytes, then) if around.page:
                around.page.ask_for_file(suffix, most_bytes, partial(self._answer, then, source))
            case i.Download(name, data) if around.page:
                around.page.download(name, data)
            case i.Quit(error):
                self._error = error
                self._close_from(0, on_purpose=not error)
            case _:
                pass  # meant for a server that we have left

    def _navigate(self, intent: Push | Pop | Uncover | Swap) -> None:
        stack = self.stack
        match intent:
            case Push(screen):
                for below in stack[-1:]:
                    below.lose_keys()
                stack.append(screen)
                self._carry_out(screen.opened(), screen)
            case Pop(screen, on_purpose) if screen in stack:
                self._close_from(stack.index(screen), on_purpose=on_purpose)
            case Uncover(screen) if screen in stack:
                self._close_from(stack.index(screen) + 1, on_purpose=True)
            case Swap(old, new) if old in stack:
                stack[stack.index(old)] = new
                self._carry_out(old.closed(on_purpose=True), old)
                self._carry_out(new.opened(), new)
        self._invalidate()

    def _close_from(self, depth: int, *, on_purpose: bool) -> None:
        while len(self.stack) > depth:
            screen = self.stack.pop()
            self._carry_out(screen.closed(on_purpose=on_purpose), screen)

    def _settle(self) -> None:
        """Tell whoever has come to the top, once the moves that brought it there are over."""
        while (top := self.stack[-1] if self.stack else None) is not self._top:
            self._top = top
            if top is None:
                self._ended(self._error)
            else:
                self._terminal.set_typing(top.takes_text)
                self._carry_out(top.uncovered(), top)

    def _work(self, work: i.Work, source: Screen | None) -> None:
        done = partial(self._answer, work.then, source)
        self._runtime.off_loop(work.job, done, lambda error: self.do(work.failed(error), source))

    def _answer(self, then: Callable[[T], i.Intents], source: Screen | None, result: T) -> None:
        if source in self.stack:
            self.do(then(result), source)
            self._invalidate()

    def _pass_on_news(self) -> None:
        for stay in self._stays[:]:
            for event in stay.take_events():
                self._drawn_alone = None
                for screen in self.stack[:]:
                    if stay is self.context.stay and screen in self.stack:
                        self._carry_out(screen.hear(event), screen)
        self._stays = [stay for stay in self._stays if not stay.over]

    def _invalidate(self) -> None:
        """Draw soon, once for however many changes."""
        self._drawn_alone = None
        self._alarm.set(-NEVER)

    def _apply(self, settings: Settings) -> Theme:
        terminal = self._terminal
        characters = {"unicode": True, "ascii": False, "auto": terminal.unicode}
        terminal.painter.unicode = characters[settings.characters]
        terminal.painter.encoding = terminal.encoding if settings.characters == "auto" else "ascii"
        terminal.painter.forget()
        terminal.allow(poll=settings.key_poll, win32_input=settings.win32_input)
        self._ctrl_is_bound = "ctrl" in KeyTable(settings.keys).bound_modifiers
        self._around.speaker.set_volume(settings.volume)
        return Theme(
            settings.theme,
            terminal.depth if settings.colors == "auto" else settings.colors,
            ghost=settings.ghost,
            effects=settings.effects,
            large=settings.large_wells,
            unicode=terminal.painter.unicode,
        )

    def _notice_now(self) -> str:
        """It also sees that we wake when a passing one is over."""
        status = next(filter(None, [screen.status() for screen in self.stack]), "")
        if self.context.now >= self._notices.until:
            return status
        self._alarm.set(self._notices.until)
        return f"{status} {self._notices.text}".strip()

    def _draw(self) -> Canvas:
        self._gave_way = False
        theme, stack, self._drawn_alone = self.context.theme, self.stack, None
        canvas = Canvas(self._terminal.width, self._terminal.height, theme.text)
        if canvas.width < MIN_WIDTH or canvas.height < MIN_HEIGHT:
            draw_too_small(canvas, theme, f"{MIN_WIDTH}x{MIN_HEIGHT}")
            stack[-1].lose_keys()
            return canvas
        first = max((depth for depth, screen in enumerate(stack) if not screen.overlay), default=0)
        for screen in stack:
            screen.covered = screen is not stack[-1]
        for screen in stack[first:]:
            screen.draw(canvas)
        notice = self._drawn_notice = self._notice_now()
        if notice:
            rows = _NOTICE_ROWS_IN_PLAY if stack[-1].is_playing else _NOTICE_ROWS
            draw_notice(canvas, theme, notice, rows)
        if len(notice) < canvas.width:  # one row is above any well
            self._drawn_alone = stack[-1]
        return canvas

"""The full-screen prompt_toolkit application.

prompt_toolkit looks after raw mode, the alternate screen, resizing, suspending and line editing.
Keys and frames take a shorter way than its key processor and renderer, which would cost several
milliseconds a key: keys go straight to `on_event`, and frames go through our `Painter`.
"""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.input import DummyInput, Input, create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, Layout, Window

from twinwell_protocol.text import clean

from .canvas import Canvas, Region
from .decoder import Event, Report
from .keys import Key, Paste
from .painter import Painter
from .system import (
    IS_POSIX,
    Keyboard,
    on_continue,
    open_output,
    typing_mode,
    window_size,
    write_now,
)

_MAX_LINE = 1000
_EDITING_KEYS = {
    **{name: Keys(name) for name in ("left", "right", "home", "end", "delete")},
    **{f"ctrl+{key}": Keys(f"c-{key}") for key in (*"abdefkuwy", "left", "right")},
    "backspace": Keys.ControlH,
    "alt+b": Keys.ControlLeft,
    "alt+f": Keys.ControlRight,
    "alt+backspace": Keys.ControlW,
}


class _TappedInput(DummyInput):
    """The real input's modes, with its keys going to `on_readable` instead."""

    def __init__(self, real: Input, on_readable: Callable[[], None]) -> None:
        self._real = real
        self._on_readable = on_readable

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._real.attach(self._on_readable)

    def detach(self) -> AbstractContextManager[None]:
        return self._real.detach()

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._real.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._real.cooked_mode()


class _UnseenWindow(Window):
    """Holds the focus for the line editor, whose text the screens draw themselves."""

    def write_to_screen(self, screen: Any, *_: Any, **__: Any) -> None:
        screen.show_cursor = False


class Console:
    def __init__(self) -> None:
        self.on_event: Callable[[Key | Paste | Report], None] = lambda event: None
        self.on_redraw: Callable[[], None] = lambda: None
        self.on_hang_up: Callable[[], None] = self.stop
        self.painter = Painter()
        self.key_release = False  # whether the terminal reports it
        self.line = Buffer(multiline=False)
        self._source = source = create_input()
        self._keyboard = Keyboard(source)
        self._output = open_output(self._keyboard)
        self._app: Application[None] = Application(
            Layout(_UnseenWindow(BufferControl(self.line))),
            full_screen=True,
            input=_TappedInput(source, self._read),
            output=self._output,
            after_render=self._after_render,
            terminal_size_polling_interval=None if IS_POSIX else 0.5,
        )
        self.width, self.height = window_size(self._output)
        self._escape_timer: asyncio.TimerHandle | None = None
        self._on_screen = False
        self._typing = False
        self._stopped = False

    async def run(self) -> None:
        """Until `stop`. An error in any callback restores the terminal, and is raised here."""
        asyncio.get_running_loop().set_exception_handler(self._crash)
        on_continue(self._take_terminal_back)
        if not self._stopped:
            await self._app.run_async(set_exception_handler=False, handle_sigint=False)

    def stop(self, error: BaseException | None = None) -> None:
        self._stopped, self._on_screen = True, False
        if self._app.is_running and not self._app.is_done:
            if error:
                self._app.exit(exception=error)
            else:
                self._app.exit()

    def suspend(self) -> None:
        if IS_POSIX:
            self._on_screen = False
            self.on_event(Report.FOCUS_LOST)
            self._app.suspend_to_background()

    def show(self, canvas: Canvas, changed: Region | None = None) -> None:
        if self._on_screen and (frame := self.painter.paint(canvas, changed)):
            write_now(self._output, frame)

    def bell(self) -> None:
        if self._on_screen:
            write_now(self._output, "\a")

    def set_typing(self, text: str | None) -> None:
        """Start editing a line that holds `text`, or with None stop."""
        self._typing = text is not None
        self.line.reset(Document(text or ""))
        if self.key_release and self._on_screen:
            write_now(self._output, typing_mode(self._typing))

    def edit(self, event: Key | Paste) -> None:
        if event.text:
            self.line.insert_text(clean(event.text)[: max(0, _MAX_LINE - len(self.line.text))])
        elif isinstance(event, Key) and event.name in _EDITING_KEYS:
            self._app.key_processor.feed(KeyPress(_EDITING_KEYS[event.name]))
            self._app.key_processor.process_keys()

    def _take_terminal_back(self) -> None:
        """After a stop that we did not ask for, the shell has reset the modes and written."""
        if self._on_screen:
            self._source.raw_mode().__enter__()  # the application's own exit restores them
            self._after_render(self._app)

    def _after_render(self, app: Application[None]) -> None:
        """prompt_toolkit may have cleared the screen: it has started, resized or resumed."""
        if not self._stopped:
            self._on_screen = True
            self.width, self.height = window_size(self._output)
            self.painter.forget()
            self.on_redraw()

    def _read(self) -> None:
        if self._escape_timer:
            self._escape_timer.cancel()
            self._escape_timer = None
        try:
            self._deliver(self._keyboard.read())
        except EOFError:
            self.on_hang_up()
        if (patience := self._keyboard.patience) is not None:
            self._escape_timer = asyncio.get_running_loop().call_later(
                patience, lambda: self._deliver(self._keyboard.flush())
            )

    def _deliver(self, events: list[Event]) -> None:
        for event in events:
            if event is Report.KEY_RELEASE:
                self.key_release = True
                if self._typing:
                    write_now(self._output, typing_mode(True))
            elif event is Report.SYNCHRONIZED_OUTPUT:
                self.painter.synchronized = True
            if not self._stopped:
                self.on_event(event)

    def _crash(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        self.stop(context.get("exception") or RuntimeError(context["message"]))

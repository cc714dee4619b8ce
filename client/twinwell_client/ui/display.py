"""Getting the screens' scenes onto the terminal."""

from collections.abc import Iterator, Sequence

from ..cells.canvas import Window
from ..cells.scene import Compositor, Part, part
from ..drawing.clickable import Target, target_at
from ..drawing.overlays import draw_notice, draw_too_small
from ..drawing.theme import Theme
from ..drawing.windows import MIN_HEIGHT, MIN_WIDTH
from ..profile.settings import Settings
from ..terminal.base import Terminal
from .screen import Screen

_NOTICE_ROWS, _NOTICE_ROWS_IN_PLAY = 7, 3


class Display:
    def __init__(self, terminal: Terminal, settings: Settings) -> None:
        self._terminal = terminal
        characters = {"unicode": True, "ascii": False, "auto": terminal.unicode}
        terminal.painter.unicode = characters[settings.characters]
        terminal.painter.encoding = terminal.encoding if settings.characters == "auto" else "ascii"
        terminal.painter.forget()
        self.theme = Theme(
            settings.theme,
            terminal.depth if settings.colors == "auto" else settings.colors,
            ghost=settings.ghost,
            effects=settings.effects,
            large=settings.large_wells,
            unicode=terminal.painter.unicode,
            finger_rows=terminal.finger_rows,
        )
        self._compositor = Compositor(self._window, self.theme.text)

    @property
    def too_small(self) -> bool:
        return self._terminal.width < MIN_WIDTH or self._terminal.height < MIN_HEIGHT

    def show(self, stack: Sequence[Screen], notice: str) -> None:
        if self._terminal.is_covered:
            return
        if self._compositor.window != self._window:
            self._compositor = Compositor(self._window, self.theme.text)
        self._terminal.show(self._compositor.compose(self._scene(stack, notice)))

    def show_first_part(self, screen: Screen) -> None:
        """The rest stays as it was, and is not even worked out."""
        compositor = self._compositor
        if compositor.parts and not self.too_small:
            first = next(iter(screen.scene(compositor.window)))
            self._terminal.show(compositor.compose([first, *compositor.parts[1:]]))

    def target_at(self, screen: Screen, x: int, y: int) -> Target | None:
        """In that screen alone, so that what shows from under a dialog cannot be clicked."""
        alone = Compositor(self._window, self.theme.text)
        reach = self.theme.finger_rows - 1
        return target_at(alone.compose(self._scene([screen], "")).rows, x, y, reach)

    @property
    def _window(self) -> Window:
        return Window(self._terminal.width, self._terminal.height)

    def _scene(self, stack: Sequence[Screen], notice: str) -> Iterator[Part]:
        if self.too_small:
            yield part(draw_too_small, self.theme, f"{MIN_WIDTH}x{MIN_HEIGHT}")
            return
        first = max((depth for depth, screen in enumerate(stack) if not screen.overlay), default=0)
        for screen in stack[first:]:
            yield from screen.scene(self._window)
        if notice:
            rows = _NOTICE_ROWS_IN_PLAY if stack[-1].is_playing else _NOTICE_ROWS
            yield part(draw_notice, self.theme, notice, rows)

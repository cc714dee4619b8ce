"""Bars: of progress, of a timeline, and charts more than one row high."""

from collections.abc import Sequence

from ..cells.canvas import Row, Style, cells
from .clickable import ShareTarget, clickable
from .theme import Theme

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def chart_rows(bars: Sequence[tuple[float, Style]], height: int) -> list[Row]:
    """A column for each bar, which is a share of the height. Any above 0 can be seen."""
    filled = [(max(share > 0, round(8 * height * share)), style) for share, style in bars]
    return [
        [(_EIGHTHS[max(0, min(eighths - 8 * line, 8))], style) for eighths, style in filled]
        for line in reversed(range(height))
    ]


def progress_bar(share: float, width: int, theme: Theme) -> Row:
    done = round(width * share)
    return cells("█" * done, theme.accent) + cells("░" * (width - done), theme.frame)


def seek_bar(share: float, width: int, theme: Theme) -> Row:
    bar = enumerate(progress_bar(share, width, theme))
    return [clickable([cell], ShareTarget(x / (width - 1)))[0] for x, cell in bar]

"""The sizes of window that the screens are made for."""

from ..cells.canvas import Window

USUAL_SIZE = Window(80, 24)
# tmux takes a row of the usual window for its status line; the wells then lose their floor line.
MIN_WIDTH, MIN_HEIGHT = 40, 23
# By scale, the smallest window that shows a duel with its hold, queue, garbage and rival.
SNUG_SIZES: dict[float, Window] = {1: Window(40, 24), 1.5: Window(46, 35), 2: Window(56, 46)}

"""Attacks in flight from well to well. They pass behind whatever is drawn."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from twinwell_protocol.track import Track

from ..cells.canvas import Canvas, Cell
from .theme import Theme
from .well import DrawnWell

_FLIGHT_SECONDS = 0.4
_STEPS = 10
_MOST_SHOTS = 8
_BIG = 4  # lines
_STALE_FRAMES = 10  # garbage that has been ready for longer came before we were looking


class Shot(NamedTuple):
    sender: int
    victim: int
    lines: int
    at: float


class Shots:
    """Only its victim's stream says where an attack went, so that is where we learn of it."""

    def __init__(self) -> None:
        self.flying: list[Shot] = []
        self._now = 0.0
        self._newest: dict[int, int] = {}  # by seat: the frame at which its last garbage is ready
        self._covered: dict[tuple[int, int], tuple[Cell, Cell]] = {}  # what was there, and ours

    def launch(self, shot: Shot) -> None:
        self.flying = [*self.flying[1 - _MOST_SHOTS :], shot]

    def notice(self, tracks: Sequence[Track], now: float, known_sender: int | None = None) -> None:
        """Launch what has newly arrived, unless it is from one who launches their own."""
        for seat, track in enumerate(tracks):
            well = track.well
            if pending := well.garbage.pending:
                newest = max(self._newest.get(seat, -1), well.frame - _STALE_FRAMES)
                for each in pending:
                    if each.ready_frame > newest and each.sender != known_sender:
                        self.launch(Shot(each.sender, seat, each.lines, now))
                self._newest[seat] = pending[-1].ready_frame

    def age(self, now: float) -> float:
        """Returns when they next move."""
        self._now = now
        if not self.flying:
            return math.inf
        self.flying = [shot for shot in self.flying if now < shot.at + _FLIGHT_SECONDS]
        return now + _FLIGHT_SECONDS / _STEPS

    def erase(self, canvas: Canvas) -> set[int]:
        """From the canvas that they were last drawn on. Returns the lines."""
        covered, self._covered = self._covered, {}
        for (x, y), (was, ours) in covered.items():
            if canvas.rows[y][x] is ours:
                canvas.rows[y][x] = was
        return {y for _, y in covered}

    def draw(
        self, canvas: Canvas, theme: Theme, well_of: Callable[[int], DrawnWell | None]
    ) -> set[int]:
        """Returns the lines."""
        self._covered = {}
        for shot in self.flying if theme.effects else ():
            source, target = well_of(shot.sender), well_of(shot.victim)
            if source and target:
                style = theme.bad if shot.lines >= _BIG else theme.warn
                progress = (self._now - shot.at) / _FLIGHT_SECONDS
                for x, y, mark in _comet(source, target, shot.lines, progress):
                    inside = 0 <= y < canvas.height and 0 <= x < canvas.width
                    if inside and (was := canvas.rows[y][x]) in theme.vacant:
                        ours = mark, style._replace(background=was[1].background)
                        canvas.rows[y][x], self._covered[x, y] = ours, (was, ours)
        return {y for _, y in self._covered}


def _comet(
    source: DrawnWell, target: DrawnWell, lines: int, progress: float
) -> Iterator[tuple[int, int, str]]:
    """Head first, on an arc from the middle of one well to the meter of the other."""
    x0, y0 = source.columns[len(source.columns) // 2], source.lines[len(source.lines) // 2]
    x1, y1 = target.columns.start, target.lines[-1 - min(lines, len(target.lines) // 2)]
    length = max(1, abs(x1 - x0), 2 * abs(y1 - y0))
    rise = min(length / 8, 6)
    tail = 4 + 2 * min(lines, 8)
    for behind in range(tail):
        share = 0.15 + 0.9 * progress - behind / length
        if 0 <= share <= 1:
            x = round(x0 + (x1 - x0) * share)
            y = round(y0 + (y1 - y0) * share - rise * 4 * share * (1 - share))
            yield x, y, "★" if not behind else "●" if behind < tail / 2 else "·"
            if lines >= _BIG and 0 < behind < tail / 3:
                yield from ((x, y - 1, "●"), (x, y + 1, "●"))

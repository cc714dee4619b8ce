"""Attacks in flight from well to well. They pass behind whatever is drawn."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from twinwell_protocol.track import Track

from ..cells.canvas import Canvas
from ..cells.scene import Part, part
from .page import Area
from .theme import Theme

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

    def between(self, wells: Mapping[int, Area], theme: Theme) -> Part:
        """`wells` are those on show, by seat."""
        comets = [
            (wells[sender], wells[victim], lines, (self._now - at) / _FLIGHT_SECONDS)
            for sender, victim, lines, at in self.flying
            if sender in wells and victim in wells
        ]
        return part(_draw_comets, comets, theme)


def _draw_comets(canvas: Canvas, comets: list[tuple[Area, Area, int, float]], theme: Theme) -> None:
    for source, target, lines, progress in comets:
        style = theme.bad if lines >= _BIG else theme.warn
        for x, y, mark in _comet(source, target, lines, progress):
            canvas.block(x, y, [[(mark, style)]], only_on=theme.vacant)


def _comet(
    source: Area, target: Area, lines: int, progress: float
) -> Iterator[tuple[int, int, str]]:
    """Head first, on an arc from the middle of one well to the meter of the other."""
    x0, y0 = source.x + source.width // 2, source.y + source.height // 2
    x1, y1 = target.x, target.bottom - 1 - min(lines, target.height // 2)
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

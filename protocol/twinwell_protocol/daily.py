"""The daily: one sprint or dig for each UTC day, the same on every machine, and checking a run.

A *day* is a number, counted from 1 January 1970. None of this may change for a day that was played.
"""

import datetime
import zlib
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from twinwell_engine import FPS, PRESETS, Action, Ending, IllegalInputError, Input, Locked, Well
from twinwell_engine.rules import Value

from .limits import (
    DAILY_GRACE_SECONDS,
    MAX_DAILY_FRAMES,
    MAX_DAILY_PIECES,
    MAX_DAILY_RUN_BYTES,
    MAX_DAILY_STREAM_BYTES,
)
from .track import Track

DAY_SECONDS = 24 * 3600

_SEEDS = 2**31 - 2  # as many as the generator has states
_CALM: Mapping[str, Value] = {"gravity": "steady", "margin_seconds": 0}
_GAMES: tuple[tuple[str, str, Mapping[str, Value]], ...] = (
    ("sprint", "40 lines", {**_CALM, "goal_lines": 40}),
    ("dig", "18 rows", {**_CALM, "dig_rows": 10, "dig_more": 8}),
)
_TOO_LONG = (
    f"that run is too long: the most is {MAX_DAILY_FRAMES // (60 * FPS)} minutes, "
    f"{MAX_DAILY_PIECES:,} pieces and {MAX_DAILY_STREAM_BYTES // 1024} KB of moves"
)


class DailyGame(NamedTuple):
    date: datetime.date
    kind: str  # "sprint" or "dig"
    length: str  # in words
    options: Mapping[str, Value]  # on top of the modern rules
    seed: int

    def well(self) -> Well:
        return Well(PRESETS["modern"].changed(self.options), self.seed)


class CheckedRun(NamedTuple):
    frames: int
    pieces: int
    stacking: bytes  # a digest of where each piece went, which a copy has however it is retimed


class RunError(ValueError):
    """The message is for the player."""


def day_at(seconds: float) -> int:
    return int(seconds // DAY_SECONDS)


def is_open(day: int, seconds: float) -> bool:
    """Whether runs of this day still count. Yesterday's do, for those begun before midnight."""
    return day_at(seconds - DAILY_GRACE_SECONDS) <= day <= day_at(seconds)


def game_of(day: int) -> DailyGame:
    date = datetime.date(1970, 1, 1) + datetime.timedelta(day)
    # Neighbouring seeds deal much the same first bag, so the day itself will not do.
    digest = sha256(f"twinwell daily {date}".encode()).digest()
    return DailyGame(date, *_GAMES[day % len(_GAMES)], 1 + int.from_bytes(digest) % _SEEDS)


def pack_run(stream: bytes, frames: int, pieces: int) -> bytes:
    """Raises RunError for one that no server would take."""
    run = zlib.compress(stream, 9)
    too_big = len(stream) > MAX_DAILY_STREAM_BYTES or len(run) > MAX_DAILY_RUN_BYTES
    if too_big or frames > MAX_DAILY_FRAMES or pieces > MAX_DAILY_PIECES:
        raise RunError(_TOO_LONG)
    return run


def check_run(day: int, stream: bytes) -> CheckedRun:
    """Plays it under the day's rules and seed. Raises RunError unless it reaches the goal."""
    track = Track(well := game_of(day).well())

    def check(_frame: int, given: Input) -> None:
        if not isinstance(given, Action):
            raise IllegalInputError("an entry that is not a move")
        if well.ended:
            raise RunError("that run goes on after its game is over")
        if well.queue.dealt > MAX_DAILY_PIECES + 2:  # one is falling, and one may be held
            raise RunError(_TOO_LONG)

    track.extend(0, stream, MAX_DAILY_FRAMES)
    try:
        events = track.play_to(MAX_DAILY_FRAMES, check)
    except IllegalInputError as error:
        raise RunError(f"that run cannot have been played: it has {error}") from error
    if not (well.ended and well.ended.how is Ending.FINISHED and track.played_out):
        raise RunError("that run does not end at the goal with the day's pieces")
    stacking = [event.piece.cells for event in events if isinstance(event, Locked)]
    return CheckedRun(well.frame, track.stats.pieces, sha256(repr(stacking).encode()).digest())


def unpack_run(run: bytes) -> bytes:
    """Its stream. Raises RunError, and is quick whatever the bytes."""
    inflater = zlib.decompressobj()
    try:
        stream = inflater.decompress(run, MAX_DAILY_STREAM_BYTES + 1)
    except zlib.error as error:
        raise RunError("that run is damaged") from error
    if len(run) > MAX_DAILY_RUN_BYTES or len(stream) > MAX_DAILY_STREAM_BYTES:
        raise RunError(_TOO_LONG)
    if not inflater.eof:
        raise RunError("that run is damaged")
    return stream

"""A replay in forms that other programs open."""

import json
import math
from collections.abc import Iterator

from py_fumen_py import Field, Flags, Page, encode

from twinwell_engine import FPS, Piece, Stack
from twinwell_protocol.replay import ReplayError
from twinwell_protocol.workload import CAST_PICTURES, FUMEN_PAGES

from ..cells.painter import Painter
from ..cells.scene import Compositor
from ..drawing.playback import Playback
from ..drawing.theme import Theme
from ..drawing.windows import USUAL_SIZE
from ..replays.timeline import Timeline
from ..training.fumen import field_of

_CAST_STEP_FRAMES = 2


def asciicast(timeline: Timeline, seat: int) -> Iterator[str]:
    """The lines of an asciicast v2 file."""
    replay = timeline.replay
    header = {
        "version": 2,
        "width": USUAL_SIZE.width,
        "height": USUAL_SIZE.height,
        "timestamp": replay.played_at,
        "env": {"TERM": "xterm-256color"},
    }
    yield json.dumps(header)
    yield json.dumps([0.0, "o", "\x1b[?25l\x1b[?7l"])
    theme, painter, playback = Theme("night", "256"), Painter(), Playback(timeline, seat)
    compositor = Compositor(USUAL_SIZE, theme.text)
    pictures = CAST_PICTURES.given([max(replay.streams, key=len)])
    step = max(_CAST_STEP_FRAMES, math.ceil(timeline.frames / pictures))
    for frame in (*range(0, timeline.frames, step), timeline.frames):
        playback.play_to(frame)
        picture = compositor.compose(playback.scene(USUAL_SIZE, theme, []))
        if changes := painter.paint(picture.rows):
            yield json.dumps([round(frame / FPS, 3), "o", changes])
    yield json.dumps([round(timeline.frames / FPS + 2, 3), "o", "\x1b[0m\x1b[?7h\x1b[?25h\r\n"])


def fumen(timeline: Timeline, seat: int, frame: int | None) -> str:
    """One well at `frame`, or else a page after every piece."""
    moments = [frame] if frame is not None else dict.fromkeys([0, *timeline.locks[seat]])
    if len(moments) > (most := FUMEN_PAGES.given([timeline.replay.streams[seat]])):
        raise ReplayError(
            f"would make a fumen of {len(moments):,} pages, and the limit for a replay of its "
            f"size is {most:,}; choose one moment with --at"
        )
    pages, track = [], timeline.replay.tracks()[seat]
    for at in moments:
        track.play_to(at)
        field = _field(track.well.stack, track.well.piece if frame is not None else None)
        # The engine has cleared the rows already; locking would let a viewer clear them again.
        pages.append(Page(field=field, flags=Flags(lock=False)))
    return str(encode(pages))


def _field(stack: Stack, falling: Piece | None) -> Field:
    stack = stack.copy()
    if falling:
        stack.place(falling)
    return field_of(stack.kinds)

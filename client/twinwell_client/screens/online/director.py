"""Choosing the large well, and the match, for someone who looks on."""

import math
from collections.abc import Sequence

from twinwell_engine import FPS
from twinwell_protocol.messages import Tournament
from twinwell_protocol.tournaments import State
from twinwell_protocol.track import Track

from ...ui.bindings import Binding, on

_BRACKET_SECONDS = 5.0  # between the matches of a tournament
_LEAST_SECONDS = 4.0  # on one well, so that it can be followed
_LEAD = 3  # by which another must be more interesting
_RECENT_FRAMES = 5 * FPS


class Director:
    """It stays on from round to round, so that a spare screen can be left unattended."""

    def __init__(self) -> None:
        self.on = False
        self._cut_at, self._bracket_since = -math.inf, math.inf

    def binding(self) -> Binding:
        def switch() -> None:
            self.on = not self.on

        return on("d", "by hand" if self.on else "director", switch)

    def choose(self, tracks: Sequence[Track], shown: Sequence[int], seat: int, now: float) -> int:
        """The seat to show large. In a duel both wells are large, so they never swap.

        Even when it is off, it chooses the successor of a well that has gone.
        """
        may_cut = self.on and len(shown) > 2 and now >= self._cut_at + _LEAST_SECONDS
        if seat in shown and (not may_cut or tracks[seat].well.ended):  # a knock-out is seen out
            return seat
        best = max(shown, key=lambda each: _interest(tracks[each]))
        if seat in shown and _interest(tracks[best]) < _interest(tracks[seat]) + _LEAD:
            return seat
        self._cut_at = now
        return best

    def next_match(self, tournament: Tournament, now: float) -> int | None:
        """Ask for as long as the bracket is on show. The closest match comes first."""
        self._bracket_since = min(self._bracket_since, now)
        playing = [match for match in tournament.matches if match.state == State.PLAYING]
        if not playing or now < self._bracket_since + _BRACKET_SECONDS:
            return None
        self._bracket_since = math.inf
        return min(playing, key=lambda match: max(match.score) - min(match.score)).id


def _interest(track: Track) -> float:
    """Being near the top, and having just attacked."""
    from ...drawing.well import pressure

    well = track.well
    if well.ended:
        return -math.inf
    since = well.frame - _RECENT_FRAMES
    return pressure(well) + sum(lines for frame, lines in track.attacks[-10:] if frame > since)

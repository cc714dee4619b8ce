"""Which screen a session calls for."""

from enum import Enum, auto

from ...net.round import LiveRound
from ...net.session import Session
from ...net.tournament import open_matches
from ...ui.screen import RESULT_DEAF_SECONDS

LAST_RESULT_SECONDS = 10.0  # of a match; then the bracket comes back, even to a spare screen


class Stage(Enum):
    BETWEEN = auto()  # on the way somewhere: whatever is up stays up
    LOBBY = auto()
    ROOM = auto()
    TOURNAMENT = auto()
    ROUND = auto()
    RESULT = auto()


def stage_of(session: Session, now: float, dismissed: LiveRound | None, podium: int) -> Stage:
    """`dismissed` is the last round that the player has put away.

    `podium` is the tournament whose podium they have yet to put away.
    """
    live, tournament = session.round, session.tournament
    if session.room is None:
        return Stage.LOBBY if session.online and not session.joining else Stage.BETWEEN
    if live and live is not dismissed and not _is_stale(live, session, now):
        return Stage.ROUND if now < live.ended_at + RESULT_DEAF_SECONDS else Stage.RESULT
    if tournament and (not tournament.finished or tournament.id == podium):
        return Stage.TOURNAMENT
    return Stage.ROOM


def _is_stale(live: LiveRound, session: Session, now: float) -> bool:
    if live.result and live.result.called_off:
        return now >= live.ended_at + RESULT_DEAF_SECONDS
    if live.match is None or now < live.ended_at + LAST_RESULT_SECONDS:
        return False
    still_open = open_matches(session.tournament) if session.tournament else []
    return all(match.id != live.match for match in still_open)

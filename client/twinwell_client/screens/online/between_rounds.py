"""A match between two of its rounds: whether it runs on, whom it waits for, and its keys."""

import math
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.formats import traits_of
from twinwell_protocol.limits import BETWEEN_ROUNDS_SECONDS
from twinwell_protocol.tournaments import Match, State

from ...drawing.words import held_for
from ...net.round import LiveRound
from ...net.session import Session
from ...net.tournament import open_matches
from ...ui.bindings import Binding, on
from ...ui.intents import Send
from ...ui.wording import KeyWording


def is_over(session: Session, live: LiveRound) -> bool:
    """Whether this round's match is: by the round, or since then by a no-show or the host."""
    if not live.result or not live.result.match:
        return False
    if live.result.match_over or live.match is None or not (tournament := session.tournament):
        return live.result.match_over
    if tournament.finished or traits_of(tournament.format).for_points:
        return tournament.finished
    return any(x.id == live.match and x.state == State.OVER for x in tournament.matches)


def contenders(session: Session, live: LiveRound) -> list[m.MemberView]:
    """Those whom the next round of this round's match waits for, if it has one."""
    room, tournament, result = session.room, session.tournament, live.result
    if not room or not result or not result.match or result.match_over:
        return []
    if live.match is None:
        return [each for each in (*room.members, *room.absent) if each.id in room.contenders]
    if not tournament or not (match := _next_round(tournament, live.match)):
        return []
    present = {each.id: each for each in room.members}
    entrants = (tournament.entrants[who] for who in match.players if who is not None)
    return [present.get(x.member) or m.MemberView(0, x.name, away=True) for x in entrants]


def _next_round(tournament: m.Tournament, last: int) -> Match | None:
    is_one_match = traits_of(tournament.format).for_points
    return next((x for x in open_matches(tournament) if is_one_match or x.id == last), None)


def seconds_left(live: LiveRound, now: float) -> float:
    return live.ended_at + BETWEEN_ROUNDS_SECONDS - now


def running_on_bindings(me: m.MemberView) -> list[Binding]:
    """Enter never holds it, since players press that between rounds by habit."""
    go, hold = partial(Send, m.SetReady(True)), partial(Send, m.SetReady(False))
    if me.ready:
        return [on("h", "hold the match", hold), on("enter", "go now", go)]
    return [on("enter h", "go on", go)]


def running_on_text(session: Session, live: LiveRound, wording: KeyWording, now: float) -> str:
    """Empty if the match has no next round."""
    if not (awaited := contenders(session, live)):
        return ""
    if held := held_for(awaited, session.id, wording.press("enter", "go on")):
        return held
    seconds = math.ceil(seconds_left(live, now))
    return f"Next round in {seconds}…" if seconds > 0 else "Starting…"

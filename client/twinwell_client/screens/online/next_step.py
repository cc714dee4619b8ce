"""What a player is waiting for, or is awaited for, in words."""

import math

from twinwell_engine import FPS
from twinwell_protocol import messages as m
from twinwell_protocol.counting import listed
from twinwell_protocol.tournaments import Entrant, Match, State

from ...drawing.words import clock, ordinal, what_next
from ...net.session import Session
from ...ui.bindings import Binding, on
from ...ui.intents import Send
from ...ui.wording import KeyWording


def under_way(session: Session) -> m.Tournament | None:
    return session.tournament if session.tournament and not session.tournament.finished else None


def has_more_to_play(session: Session) -> bool:
    """In a tournament, or in a match that has begun."""
    if (tournament := under_way(session)) and session.entrant is not None:
        return not tournament.entrants[session.entrant].done
    return session.room is not None and session.id in session.room.contenders


def called_match(session: Session) -> Match | None:
    return session.match if session.match and session.match.state == State.CALLED else None


def may_ready(session: Session) -> bool:
    if under_way(session):
        return called_match(session) is not None
    room, me = session.room, session.me
    return bool(room and me and not room.playing and me.role != m.Role.WATCHING)


def ready_binding(me: m.MemberView, meaning: str = "ready", key: str = "enter") -> Binding:
    return on(key, "not ready" if me.ready else meaning, lambda: Send(m.SetReady(not me.ready)))


def time_to_ready(session: Session, match: Match, now: float) -> str:
    return clock(math.ceil(session.seconds_to_ready(match, now)) * FPS)


def call_text(session: Session, now: float, how: str) -> str:
    """Empty unless the player is called and not ready. `how` says how to ready from here."""
    tournament, match, me = session.tournament, called_match(session), session.me
    if not tournament or not match or not me or me.ready:
        return ""
    rivals = _rivals(session, tournament, match)
    what = f"Your match with {rivals[0].name}" if len(rivals) == 1 else "Your round"
    return f"{what} is up. {how} within {time_to_ready(session, match, now)}."


def next_step(session: Session, wording: KeyWording, meaning: str = "ready") -> str:
    """`meaning` is what the screen calls readying."""
    how = wording.press("enter", meaning)
    if not (room := session.room):
        return ""
    if not (tournament := under_way(session)):
        return "A round is being played." if room.playing else what_next(room, session.id, how)
    if session.entrant is None:
        return "You are watching." + (" The host can add you." if tournament.can_add else "")
    if match := session.match:
        if match.state != State.CALLED:
            return "Your round is being played."
        if session.me and not session.me.ready:
            return f"{how} when you are ready."
        ready = {member.id for member in room.members if member.ready}
        awaited = [x.name for x in _rivals(session, tournament, match) if x.member not in ready]
        return f"Waiting for {listed(awaited)}." if awaited else "Starting…"
    entrant = tournament.entrants[session.entrant]
    if entrant.withdrawn:
        return "You are withdrawn. The host can take you back."
    if entrant.done:
        return f"You have no more to play, and stand {ordinal(entrant.place)}."
    return "You will be called when your match is up."


def _rivals(session: Session, tournament: m.Tournament, match: Match) -> list[Entrant]:
    others = (who for who in match.players if who is not None and who != session.entrant)
    return [tournament.entrants[who] for who in others]

"""The keys of someone who looks on at a round: a spectator, or a player who is out."""

from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.tournaments import State

from ...net.round import LiveRound
from ...net.session import Session
from ...net.tournament import open_matches
from ...ui.bindings import Binding, either, on
from ...ui.intents import Intents, Notify, Send
from ...ui.screen import Push
from .chat import ChatBox
from .lazy_screens import people_binding, warm_up_binding
from .leaving import ask_to_leave
from .shared import Shared


def onlooker_bindings(shared: Shared, live: LiveRound) -> list[Binding]:
    anywhere = [
        warm_up_binding(shared),
        on("tab", "chat", lambda: Push(ChatBox(shared, on_top=True))),
        people_binding(shared),
    ]
    if live.match is None:
        return [*anywhere, on("escape", "leave", partial(ask_to_leave, shared))]
    switch = either("up", "down", "match", partial(_switch, shared.connection.session, live.match))
    anywhere.append(on("escape", "back", shared.put_away))
    return [switch, *anywhere] if live.seat is None else anywhere


def _switch(session: Session, watched: int, direction: int) -> Intents:
    matches = open_matches(session.tournament) if session.tournament else []
    ring = sorted({watched, *(match.id for match in matches if match.state == State.PLAYING)})
    if len(ring) == 1:
        return Notify("no other match is being played")
    return Send(m.Watch(ring[(ring.index(watched) + direction) % len(ring)]))

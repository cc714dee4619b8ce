"""Who may ask what, and when. A request that the table does not allow is refused."""

from enum import Enum, auto
from typing import NamedTuple

from twinwell_protocol import messages as m

from ..errors import RefusalError
from .rooms.programme import Phase


class Asker(Enum):
    STRANGER = auto()  # has only connected
    GREETED = auto()  # has said hello
    IN_LOBBY = auto()
    GUEST = auto()
    STAND_IN = auto()  # the host, while the owner is gone
    OWNER = auto()


class Rule(NamedTuple):
    who: tuple[Asker, ...]
    when: tuple[Phase, ...] = tuple(Phase)
    about_themselves: tuple[Asker, ...] = ()  # who else may, if the `member` they name is them
    cost: int = 1  # against REQUEST_RATE


_OWNER = (Asker.OWNER,)  # for what could not be undone
_HOST = (Asker.STAND_IN, Asker.OWNER)
_IN_ROOM = (Asker.GUEST, *_HOST)
_LOGGED_IN = (Asker.IN_LOBBY, *_IN_ROOM)
_IDLE = (Phase.IDLE,)
_BETWEEN = (Phase.IDLE, Phase.BETWEEN_MATCHES)
_NOT_PLAYING = (*_BETWEEN, Phase.OTHERS_PLAYING)
_DEAR = 5  # it may work out a whole tournament again, or write to the disk

# Whatever may cross the end of a round on the wire is allowed in every phase, and ignored if late.
RULES: dict[type[m.Message], Rule] = {
    m.Hello: Rule((Asker.STRANGER,), cost=0),
    m.AskProof: Rule((Asker.GREETED, *_LOGGED_IN)),
    m.Answer: Rule((Asker.GREETED, *_LOGGED_IN)),
    m.Login: Rule((Asker.GREETED,), cost=0),
    m.Ping: Rule(_LOGGED_IN, cost=0),
    m.Quit: Rule(_LOGGED_IN, cost=0),
    m.Batch: Rule(_LOGGED_IN, cost=0),
    m.Join: Rule(_LOGGED_IN),
    m.Leave: Rule(_LOGGED_IN),
    m.AskPlayerKey: Rule(_LOGGED_IN),
    m.UsePlayerKey: Rule(_LOGGED_IN, _NOT_PLAYING),
    m.Claim: Rule(_LOGGED_IN, cost=_DEAR),
    m.JudgeClaim: Rule(_LOGGED_IN, cost=_DEAR),
    m.AskGlimpse: Rule(_LOGGED_IN),
    m.AskLadder: Rule(_LOGGED_IN),
    m.AskReplays: Rule(_LOGGED_IN),
    m.AskReplay: Rule(_LOGGED_IN),
    m.AskTournaments: Rule(_LOGGED_IN),
    m.AskStandings: Rule(_LOGGED_IN, cost=2 * _DEAR),
    m.AskSavedOptions: Rule(_LOGGED_IN),
    m.SaveOptions: Rule(_LOGGED_IN, cost=_DEAR),
    m.Watch: Rule(_IN_ROOM),
    m.Say: Rule(_IN_ROOM),
    m.Aim: Rule(_IN_ROOM),
    m.SetReady: Rule(_IN_ROOM),
    m.SetWatching: Rule(_IN_ROOM, _NOT_PLAYING),
    m.SetTeam: Rule(_HOST, _IDLE, about_themselves=_IN_ROOM),
    m.SetHandicap: Rule(_HOST, _BETWEEN),
    m.Configure: Rule(_HOST, _BETWEEN),
    m.Start: Rule(_HOST, _BETWEEN),
    m.Kick: Rule(_HOST),
    m.HandOver: Rule(_HOST),
    m.AddBot: Rule(_HOST),
    m.Mute: Rule(_HOST),
    m.Bench: Rule(_HOST),
    m.AskBans: Rule(_HOST),
    m.Unban: Rule(_OWNER),
    m.Withdraw: Rule(_IN_ROOM, cost=_DEAR),  # a guest only themselves
    m.AddEntrant: Rule(_OWNER, cost=_DEAR),
    m.AwardMatch: Rule(_OWNER, cost=_DEAR),
    m.ReplayMatch: Rule(_OWNER, cost=_DEAR),
    m.UndoResult: Rule(_OWNER, cost=_DEAR),
    m.ExtendCall: Rule(_HOST),
    m.EndTournament: Rule(_OWNER, cost=_DEAR),
}
NOBODY = Rule(())


def authorise(rule: Rule, asker: Asker, phase: Phase, about_themselves: bool) -> None:
    if asker in rule.who or (about_themselves and asker in rule.about_themselves):
        if phase not in rule.when:
            raise RefusalError("playing", "wait for the round to end")
    elif asker not in _LOGGED_IN:
        raise RefusalError("protocol", "a connection starts with hello and login")
    elif Asker.OWNER not in rule.who:
        what = "logged in twice" if rule.who else "sent a request that nobody may make"
        raise RefusalError("protocol", f"your client {what}")
    elif asker is Asker.IN_LOBBY:
        raise RefusalError("no_room", "you are not in a room")
    elif asker is Asker.STAND_IN:
        raise RefusalError("owner", "only the room's owner can do that; you stand in")
    else:
        raise RefusalError("not_host", "only the host can do that")

"""The table of requests: who may ask what and when, and what handles it. Any other is refused."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from twinwell_protocol import messages as m

from ..errors import RefusalError
from .bots import Bots
from .daily import DailyChecks
from .login.devices import Devices
from .login.logins import Logins
from .login.passwords import Passwords, SlowWork
from .login.visitor import Visitor
from .people.person import Person
from .ports import Archive
from .rooms.joining import Joining
from .rooms.lobby import Lobby
from .rooms.play.schedule import Phase
from .rooms.requests import corrections, hosting, moderation, playing


class Asker(Enum):
    STRANGER = auto()  # has only connected
    GREETED = auto()  # has said hello
    IN_LOBBY = auto()
    GUEST = auto()
    STAND_IN = auto()  # the host, while the owner is gone
    OWNER = auto()


class Rule(NamedTuple):
    # Given the `Person` (or the `Visitor`, if it may come before login), the request and the time.
    handler: Callable[[Any, Any, float], SlowWork | None]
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
_COSTLY = 5  # it may work out a whole tournament again, or write to the disk
_NOBODY = Rule(lambda *_: None, ())


class Requests:
    def __init__(
        self,
        logins: Logins,
        passwords: Passwords,
        devices: Devices,
        joining: Joining,
        lobby: Lobby,
        bots: Bots,
        daily: DailyChecks,
        archive: Archive,
    ) -> None:
        self._lobby, self._passwords = lobby, passwords
        in_room, history = lobby.in_room, partial(_ask_history, archive, lobby)
        # A request that may cross the end of a round is allowed in any phase, and ignored if late.
        self.rules: dict[type[m.Message], Rule] = {
            m.Hello: Rule(logins.greet, (Asker.STRANGER,), cost=0),
            m.AskProof: Rule(passwords.challenge, (Asker.GREETED, *_LOGGED_IN)),
            m.Answer: Rule(passwords.prove, (Asker.GREETED, *_LOGGED_IN)),
            m.Login: Rule(logins.log_in, (Asker.GREETED,), cost=0),
            m.Ping: Rule(logins.ping, _LOGGED_IN, cost=0),
            m.Quit: Rule(logins.quit, _LOGGED_IN, cost=0),
            m.Batch: Rule(lobby.receive, _LOGGED_IN, cost=0),
            m.Join: Rule(joining.join, _LOGGED_IN),
            m.Leave: Rule(lobby.leave, _LOGGED_IN),
            m.AskPlayerKey: Rule(devices.give_key, _LOGGED_IN),
            m.UsePlayerKey: Rule(logins.switch_player, _LOGGED_IN, _NOT_PLAYING),
            m.Claim: Rule(devices.claim, _LOGGED_IN, cost=_COSTLY),
            m.JudgeClaim: Rule(devices.judge, _LOGGED_IN, cost=_COSTLY),
            m.AskGlimpse: Rule(lobby.show_glimpse, _LOGGED_IN),
            m.AskLadder: Rule(history, _LOGGED_IN),
            m.AskReplays: Rule(history, _LOGGED_IN),
            m.AskReplay: Rule(history, _LOGGED_IN),
            m.AskTournaments: Rule(history, _LOGGED_IN),
            m.AskStandings: Rule(history, _LOGGED_IN, cost=2 * _COSTLY),
            m.AskMatchReport: Rule(history, _LOGGED_IN, cost=_COSTLY),
            m.AskSeason: Rule(history, _LOGGED_IN, cost=_COSTLY),
            m.AskPlayerReport: Rule(history, _LOGGED_IN, cost=_COSTLY),
            m.AskSavedOptions: Rule(history, _LOGGED_IN),
            m.SaveOptions: Rule(history, _LOGGED_IN, cost=_COSTLY),
            m.AskKeptSettings: Rule(history, _LOGGED_IN),
            m.KeepSettings: Rule(history, _LOGGED_IN, cost=_COSTLY),
            m.AskDaily: Rule(history, _LOGGED_IN),
            m.EnterDaily: Rule(daily.enter, _LOGGED_IN, cost=_COSTLY),
            m.Watch: Rule(in_room(playing.watch), _IN_ROOM),
            m.Say: Rule(in_room(playing.say), _IN_ROOM),
            m.Aim: Rule(in_room(playing.aim), _IN_ROOM),
            m.SetReady: Rule(in_room(playing.set_ready), _IN_ROOM),
            m.SetWatching: Rule(in_room(playing.set_watching), _IN_ROOM, _NOT_PLAYING),
            m.SetTeam: Rule(in_room(hosting.set_team), _HOST, _IDLE, about_themselves=_IN_ROOM),
            m.SetHandicap: Rule(in_room(hosting.set_handicap), _HOST, _BETWEEN),
            m.Configure: Rule(in_room(hosting.configure), _HOST, _BETWEEN),
            m.Start: Rule(in_room(hosting.start), _HOST, _BETWEEN),
            m.HandOver: Rule(in_room(hosting.hand_over), _HOST),
            m.AddBot: Rule(in_room(bots.add), _HOST),
            m.Kick: Rule(in_room(partial(moderation.kick, lobby)), _HOST),
            m.Mute: Rule(in_room(moderation.mute), _HOST),
            m.Bench: Rule(in_room(moderation.bench), _HOST),
            m.AskBans: Rule(in_room(moderation.list_bans), _HOST),
            m.Unban: Rule(in_room(moderation.unban), _OWNER),
            m.ReplaceResultsLink: Rule(in_room(hosting.replace_results_link), _OWNER, cost=_COSTLY),
            m.Withdraw: Rule(in_room(corrections.withdraw), _IN_ROOM, cost=_COSTLY),
            m.AddEntrant: Rule(in_room(corrections.add_entrant), _OWNER, cost=_COSTLY),
            m.AwardMatch: Rule(in_room(corrections.change_result), _OWNER, cost=_COSTLY),
            m.ReplayMatch: Rule(in_room(corrections.change_result), _OWNER, cost=_COSTLY),
            m.UndoResult: Rule(in_room(corrections.change_result), _OWNER, cost=_COSTLY),
            m.ExtendCall: Rule(in_room(corrections.extend_call), _HOST),
            m.EndTournament: Rule(in_room(corrections.end), _OWNER, cost=_COSTLY),
        }

    def serve(
        self, visitor: Visitor, request: m.FromClient, now: float, again: bool
    ) -> SlowWork | None:
        """Returns any slow work that must come first. It may then come `again`, at no cost."""
        rule, person = self.rules.get(type(request), _NOBODY), visitor.person
        if not person:
            _authorise(rule, Asker.GREETED if visitor.greeted else Asker.STRANGER)
            return rule.handler(visitor, request, now)
        if person.removal and isinstance(request, m.RoomRequest):
            return None  # it crossed the news of their removal, which a refusal would hide
        rate = person.chunk_rate if isinstance(request, m.AskReplay) else person.request_rate
        if rule.cost and not again and not rate.take(now, rule.cost):
            raise RefusalError("rate", "too many requests; wait a moment")
        if room := self._lobby.room_of.get(person):
            member = room.roster.present[person.id]
            roles = {room.hosts.host: Asker.STAND_IN, room.hosts.owner: Asker.OWNER}
            about_themselves = getattr(request, "member", None) == person.id
            _authorise(
                rule, roles.get(member, Asker.GUEST), room.schedule.phase(member), about_themselves
            )
        else:
            _authorise(rule, Asker.IN_LOBBY)
        hashed = self._passwords.with_pass(person, request)
        if isinstance(hashed, SlowWork):
            return hashed
        return rule.handler(visitor if Asker.GREETED in rule.who else person, hashed, now)


def _ask_history(
    archive: Archive, lobby: Lobby, person: Person, request: m.HistoryRequest, now: float
) -> None:
    assert person.link
    scope = room.scope if (room := lobby.room_of.get(person)) else 0
    archive.answer(request, person.record_name, person.link.send, person.identity, scope)


def _authorise(
    rule: Rule, asker: Asker, phase: Phase = Phase.IDLE, about_themselves: bool = False
) -> None:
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

"""The rounds that a room is running: one, or in a tournament one for each match."""

import logging
import math
from collections.abc import Sequence

from msgspec.structs import replace

from twinwell_engine import FPS, Ending
from twinwell_protocol.limits import BETWEEN_ROUNDS_SECONDS
from twinwell_protocol.messages import Message, Result, Role
from twinwell_protocol.rounds import Header, winners
from twinwell_protocol.text import name_key

from .... import limits
from ...people.person import Person
from ...ports import Filing, MatchPart, Services
from ...rounds.round import Round
from ...stored import StoredMatch, StoredRoom
from ..members.member import Member
from ..members.roster import Roster

log = logging.getLogger(__name__)


class RoomRounds:
    def __init__(self, room_name: str, roster: Roster, shared: Services) -> None:
        self.in_play: dict[int | None, Round] = {}  # by match; None outside a tournament
        self.finished: dict[int | None, Round] = {}  # while anyone may be catching up with it
        self.idle_since = -math.inf
        self._name, self._roster, self._shared = room_name, roster, shared
        self._held: dict[Round, tuple[Result, float]] = {}  # until saved, or until that time

    def start(self, lineup: list[Member], now: float, match: int | None = None) -> None:
        roster, random, number = self._roster, self._shared.random, next(self._shared.round_numbers)
        people = [member.person for member in lineup]
        players = [member.player() for member in lineup]
        header = Header(number, random.randrange(1, 2**31 - 1), roster.rules.to_data(), players)
        started = self.in_play[match] = Round(header, people, roster.options.pause, random, now)
        started.match, started.members = match, [member.number for member in lineup]
        for member in lineup:
            member.ready_since = member.runs_on_at = member.watching = None
        for member in roster:
            if match is None or member in lineup or member.watching == match:
                self.follow(member, started)
        followed = {member.round for member in roster}
        self.finished = {at: each for at, each in self.finished.items() if each in followed}
        log.info("round %d started in room %s: %s", number, self._name, _names(people))

    def follow(self, member: Member, followed: Round | None) -> None:
        """A client shows one round at a time."""
        if member.round and member.round.placings is None:
            member.round.stop_sending(member.person)
        member.round = followed
        if followed and member.person.link:
            followed.admit(member.person)

    def tick(self, now: float) -> bool:
        """Whether any round is decided, and has yet to be concluded."""
        decided = False
        for each in self.finished.values():
            each.tick(now)
        for each in self.in_play.values():
            each.tick(now)
            decided |= each.placings is not None
        if self._held:
            for each in [each for each, (_, until) in self._held.items() if now >= until]:
                self._release(each)
        return decided

    def take_off(self, match: int | None, now: float) -> Round:
        """Move a round that is over out of play."""
        ended = self.finished[match] = self.in_play.pop(match)
        self.idle_since = now
        for member in self._roster:
            if member.round is ended:
                member.free_at = now + limits.INTERMISSION_SECONDS
        return ended

    def call_off(self, match: int, now: float) -> None:
        stopped = self.take_off(match, now)
        number, placings = stopped.header.number, stopped.stop(now)
        stopped.announce(Result(number, placings, [0] * len(placings), called_off=True))
        log.info("round %d in room %s called off", number, self._name)

    def run_on(self, ended: Round, now: float) -> list[str]:
        """Ready its players for their match's next round, but for those who seem to be away.

        Returns the names of those who are here, and placed no piece.
        """
        idle = []
        for person, track in zip(ended.players, ended.tracks, strict=True):
            member, ending = self._roster.present.get(person.id), track.well.ended
            forfeited = ending is not None and ending.how is Ending.FORFEITED
            if member and person.link and member.role is Role.SEATED and not forfeited:
                if track.has_placed_a_piece:
                    member.ready_since, member.runs_on_at = now, now + BETWEEN_ROUNDS_SECONDS
                elif not member.ready and not person.bot:
                    idle.append(person.name)
        return idle

    def keep_match(self, match: StoredMatch) -> None:
        self._shared.archive.keep_match(match)

    def conclude(
        self, ended: Round, result: Result, room: StoredRoom, part: MatchPart | None, now: float
    ) -> None:
        """Save the round. Its result waits a moment for the disk, so that it survives a crash."""
        by_touch = [seat for seat, did in enumerate(ended.by_touch) if did]
        result = replace(result, by_touch=by_touch, match=part.match.id if part else 0)
        self._held[ended] = result, now + limits.RESULT_HOLD_SECONDS

        def saved(message: Message) -> None:
            self._release(ended)
            ended.announce(message)

        replay, people = ended.replay(result.placings), ended.players
        filing = Filing(room, ended.match, [person.record_name for person in people], part)
        self._shared.archive.record(replay, _owners(people), saved, ended.fair, filing)
        won = [people[seat] for seat in winners(ended.header, result.placings)]
        how, seconds = f"won by {_names(won)}" if won else "drawn", replay.frames // FPS
        log.info("round %d in room %s %s in %d s", result.round, self._name, how, seconds)

    def _release(self, ended: Round) -> None:
        if held := self._held.pop(ended, None):
            ended.announce(held[0])


def _owners(people: Sequence[Person]) -> list[bytes]:
    """By seat. A player's second window gets no owner, so the round is not rated."""
    first = {name_key(person.record_name): person for person in reversed(people)}
    return [each.owner if first[name_key(each.record_name)] is each else b"" for each in people]


def _names(people: Sequence[Person]) -> str:
    return ", ".join(person.name for person in people)

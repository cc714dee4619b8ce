"""One round: batches in; relays, garbage, leases and a ranking out."""

import logging
import math
from collections.abc import Sequence
from random import Random

from twinwell_engine import FPS, WIDTH, Attacked, Ending, IllegalInputError
from twinwell_protocol import messages as m
from twinwell_protocol.clock import RoundClock
from twinwell_protocol.limits import BATCH_FRAMES, MAX_ROUND_FRAMES, max_stream_bytes
from twinwell_protocol.replay import Replay
from twinwell_protocol.rounds import Header, Placing, knocked_out_by, lasted, placings
from twinwell_protocol.track import Track

from ... import limits
from ..people.person import Person
from .audience import Audience
from .pause import Pause
from .referee import Referee, lease_at
from .targeting import Targeting

log = logging.getLogger(__name__)

_STALE_LEASE_FRAMES = 2 * BATCH_FRAMES  # a lease goes out with a relay, or alone once this stale


class Round:
    def __init__(
        self, header: Header, players: Sequence[Person], pauses: bool, random: Random, now: float
    ) -> None:
        self.header = header
        self.players = players
        self.placings: list[Placing] | None = None  # set when the round is over
        self.match: int | None = None  # in a tournament
        self.members: Sequence[int] = ()  # by seat: the room's numbers for the players
        self.fair = True  # until one of its players is removed: it then counts for nothing
        self.by_touch = [False] * len(players)  # by seat
        self._number = header.number
        self._random = random
        self._pauses = pauses and len(players) <= limits.MAX_PAUSING_PLAYERS
        self._clock = RoundClock(0, now + limits.COUNTDOWN_SECONDS)
        self._ticked_at = now
        self._second = 0
        self._referees = [
            Referee(seat, players[seat], track, max_stream_bytes(len(players)))
            for seat, track in enumerate(header.tracks())
        ]
        self._alive = {referee.person: referee for referee in self._referees}
        self._unrelayed: dict[Referee, None] = {}
        self._targeting = Targeting(header, self._referees, random)
        self._audience = Audience(header.number, self._referees)
        self._pause: Pause | None = None
        self._announced: list[m.Message] = []  # repeated to those who catch up later
        self._survive_to = math.inf  # the frame that the last side standing must confirm

    def is_playing(self, person: Person) -> bool:
        return self.placings is None and person in self._alive

    def admit(self, person: Person, have: Sequence[int] = ()) -> None:
        """Start sending the round to a player or spectator, who holds `have` of each stream."""
        if referee := self._alive.get(person):
            referee.admitted = self._clock.frame_at(self._ticked_at)
            referee.backlog.drop_unbegun()
        seat = self.players.index(person) if person in self.players else None
        ids = [player.id for player in self.players]
        starts_at = m.milliseconds(self._clock.starts_at)
        person.send(m.RoundStart(self.header, ids, self._clock.frame, starts_at, seat, self.match))
        self._audience.add(person, have)
        self._catch_up(person)

    def stop_sending(self, person: Person) -> None:
        self._audience.remove(person)

    def forfeit(self, person: Person, why: str, now: float) -> None:
        if self.is_playing(person):
            self._run_held(self._alive[person], self._clock.frame_at(now))
        if self.is_playing(person):
            self._forfeit(self._alive[person], why)
        self._finish_if_decided(self._clock.frame_at(now))

    def stop(self, now: float) -> list[Placing]:
        """End it undecided."""
        self._relay(self._clock.frame_at(now))
        self.placings = placings(self.header, self.tracks)
        return self.placings

    def aim(self, person: Person, aim: m.Aim) -> None:
        if self.is_playing(person):
            self._targeting.aim(self._alive[person].seat, aim)

    def receive(self, person: Person, batch: m.Batch, now: float) -> None:
        referee, live = self._alive.get(person), self._audience.live
        if not referee or self.placings or batch.round != self._number or person not in live:
            return
        frame = self._clock.frame_at(now)
        referee.backlog.batches.append(batch)
        if batch.data:  # a client that is started again says nothing of touch before it moves
            self.by_touch[referee.seat] = batch.touch
        self._run_held(referee, frame)
        if len(live) <= limits.DIRECT_RELAY_VIEWERS and self._unrelayed:
            only_theirs = len(self._unrelayed) == 1 and referee in self._unrelayed
            self._relay(frame, except_to=person if only_theirs else None)
        self._finish_if_decided(frame)

    def tick(self, now: float) -> None:
        for person in list(self._audience.behind):
            self._catch_up(person)
        if self.placings is not None:
            return
        frame, seconds, self._ticked_at = self._clock.frame_at(now), now - self._ticked_at, now
        if frame // FPS != self._second:
            self._second = frame // FPS
            self._targeting.follow_the_weakest()
        # Relays wait while all rooms tick, so skip the work for a round that needs none.
        if self._pause or self._unrelayed or self._anyone_needs_attention(frame):
            self._supervise(frame, seconds, now)

    def forgive_stall(self, now: float) -> None:
        self._ticked_at = now
        if self._pause:
            self._pause.notice = None  # its deadline has moved
        elif self.placings is None:
            self._restart_clock(now)

    def announce(self, message: m.Message) -> None:
        self._announced.append(message)
        self._audience.tell(message)

    def replay(self, results: list[Placing]) -> Replay:
        streams = [bytes(track.data) for track in self.tracks]
        return Replay(self.header, streams, results, played_at=0)  # the history dates it

    @property
    def tracks(self) -> list[Track]:
        return [referee.track for referee in self._referees]

    def _anyone_needs_attention(self, frame: int) -> bool:
        stale, silent = lease_at(frame) - _STALE_LEASE_FRAMES, frame - limits.SILENCE_FRAMES
        return any(
            r.backlog.batches or r.lease < stale or r.confirmed < silent or r.out_of_allowance
            for r in self._alive.values()
        )

    def _supervise(self, frame: int, seconds: float, now: float) -> None:
        for referee in list(self._alive.values()):
            self._run_held(referee, frame)
        self._finish_if_decided(frame)
        if self.placings is None:
            self._deal_with_silence(frame, seconds, now)
            frame = self._clock.frame_at(now)  # the end of a pause moves the clock
            stale = lease_at(frame) - _STALE_LEASE_FRAMES
            if self._unrelayed or any(referee.lease < stale for referee in self._alive.values()):
                self._relay(frame)
            self._finish_if_decided(frame)

    def _catch_up(self, person: Person) -> None:
        referee = self._alive.get(person)
        if referee and referee.backlog.midway and self.placings is None:
            return  # a client can take up its stream only between two of its own batches
        if not self._audience.catch_up(person):
            return
        confirmed = (len(referee.track.data), referee.confirmed) if referee else (0, 0)
        person.send(m.Live(self._number, *confirmed))
        for message in self._announced:
            person.send(message)
        if self.placings is None:
            for garbage, _ in referee.unstamped if referee else ():
                person.send(m.Incoming(self._number, *garbage))
            person.send(self._resume_message())
            if self._pause and self._pause.notice:
                person.send(self._pause.notice)
            # The lease goes last, or the client would skip ahead to it by an outdated clock.
            targets = self._targeting.targets[:] if len(self.players) > 2 else []
            person.send(m.Update(self._number, [], referee.lease if referee else 0, targets))

    def _run_held(self, referee: Referee, frame: int) -> None:
        backlog, track = referee.backlog, referee.track
        try:
            while backlog.batches and not track.well.ended:
                if not (batch := backlog.take(frame, self._ticked_at, track.last_entry_frame)):
                    break
                for event in referee.accept(batch):
                    if isinstance(event, Attacked):
                        self._route(referee, event)
                self._unrelayed[referee] = None
        except IllegalInputError as error:
            referee.person.dismiss("illegal", f"your client sent {error}")
            log.warning("dropped %s, who sent %s", referee.person.name, error)
            self._forfeit(referee, "sent moves that the server refused")
            return
        if (ended := track.well.ended) and ended.how is Ending.FINISHED:
            self._retire(referee)  # a brawl's time is up
        elif ended:
            self._knock_out(referee, len(referee.track.data))

    def _route(self, sender: Referee, attack: Attacked) -> None:
        if victim := self._targeting.attack(sender.seat, attack.lines):
            garbage = victim.owe(
                sender.seat, attack.lines, self._random.randrange(WIDTH), attack.seen
            )
            if victim.person in self._audience.live:
                victim.person.send(m.Incoming(self._number, *garbage))

    def _relay(self, frame: int, except_to: Person | None = None) -> None:
        parts = [referee.take_part() for referee in self._unrelayed]
        self._unrelayed.clear()
        targets = self._targeting.take_changes()
        # The same two objects go to everyone, so that each is encoded only once.
        plain = m.Update(self._number, parts, 0, targets)
        leased = m.Update(self._number, parts, lease_at(frame), targets)
        for person in self._audience.live:
            if person is except_to and not targets:
                continue
            referee = self._alive.get(person)
            if referee and not self._pause and referee.renew_lease(frame):
                person.send(leased)
            elif parts or targets:
                person.send(plain)

    def _deal_with_silence(self, frame: int, seconds: float, now: float) -> None:
        alive = list(self._alive.values())
        silent = [referee for referee in alive if referee.lag(frame) > limits.SILENCE_FRAMES]
        if silent and self._pauses and not self._pause:
            self._pause = Pause(self._number, silent)
            self._excuse_all()
        if pause := self._pause:
            notice = pause.notice
            if not pause.wait(alive, seconds, now):
                self._pause = None
                self._restart_clock(now)
            elif pause.notice and pause.notice is not notice:
                self._audience.tell(pause.notice)
        for referee in alive:
            if referee.out_of_allowance or (not self._pauses and referee.out_of_grace(frame)):
                self._forfeit(referee, "was away too long")

    def _excuse_all(self) -> int:
        highest = max(referee.lease for referee in self._referees)
        for referee in self._referees:
            referee.excused = highest
        return highest

    def _restart_clock(self, now: float) -> None:
        self._clock = RoundClock(self._excuse_all(), now + limits.COUNTDOWN_SECONDS)
        self._audience.tell(self._resume_message())

    def _resume_message(self) -> m.Resume:
        return m.Resume(self._number, self._clock.frame, m.milliseconds(self._clock.starts_at))

    def _forfeit(self, referee: Referee, why: str) -> None:
        size = len(referee.track.data)
        referee.forfeit()
        self._unrelayed[referee] = None
        self._knock_out(referee, size, why)

    def _retire(self, referee: Referee) -> None:
        del self._alive[referee.person]
        self._targeting.knocked_out(referee.seat)

    def _knock_out(self, referee: Referee, size: int, forfeit: str = "") -> None:
        self._retire(referee)
        by = knocked_out_by(referee.track)
        self.announce(m.Out(self._number, referee.seat, referee.confirmed, size, by, forfeit))
        runner_up = sorted(lasted(self.header, self.tracks).values())[-2]
        # A survivor might yet top out on that very frame. Nobody need wait to tie a forfeit.
        ends_by_forfeit = forfeit and runner_up == referee.confirmed
        self._survive_to = runner_up if ends_by_forfeit else runner_up + 1

    def _finish_if_decided(self, frame: int) -> None:
        contested = self._alive and self._survive_to == math.inf and frame < MAX_ROUND_FRAMES
        if self.placings is not None or contested:
            return
        confirmed = [referee.confirmed for referee in self._alive.values()]
        out_of_time = all(through >= MAX_ROUND_FRAMES for through in confirmed)
        if out_of_time or max(confirmed) >= self._survive_to:
            self._relay(frame)
            self.placings = placings(self.header, self.tracks)

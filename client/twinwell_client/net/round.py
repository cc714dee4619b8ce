"""A round as one client sees it."""

import math
import time
from collections import deque
from collections.abc import Callable, Sized

from twinwell_engine import FPS, Action, Event, Forfeit, Garbage, IllegalInputError, Well
from twinwell_protocol import messages as m
from twinwell_protocol.clock import RoundClock
from twinwell_protocol.codec import ProtocolError
from twinwell_protocol.limits import FORFEIT_BYTES, MAX_ROUND_FRAMES, max_stream_bytes
from twinwell_protocol.replay import Replay
from twinwell_protocol.track import MAX_GARBAGE_LINES

from .own_stream import OwnStream
from .server_clock import ServerClock

# Rivals are shown this far in the past, so that their next batch is here before it is needed.
_LEAST_DELAY_FRAMES = 9
_MOST_DELAY_FRAMES = 45
_DELAY_DECAY = 2  # frames a second
_EVENTS = 256


def _is_past(lease: int, frame: int) -> bool:
    return frame > lease or frame == MAX_ROUND_FRAMES  # where the clock stops


class LiveRound:
    def __init__(
        self, start: m.RoundStart, server: ServerClock, send: Callable[[m.Message], None]
    ) -> None:
        self.header = start.header
        self.tracks = start.header.tracks()
        self.seat = start.seat
        self.members = start.members
        self.match = start.match  # in a tournament
        self.own: OwnStream | None = None  # from when we have caught up, if we have a seat
        self.live = False
        self.lease = 0
        self.targets: list[int] = []
        self.outs: dict[int, m.Out] = {}
        self.paused: m.Paused | None = None
        self.result: m.Result | None = None
        self.saved: m.Saved | None = None
        self.fault = ""  # what was wrong with a stream that the server relayed
        self.ended_at = math.inf  # when the result came
        # By seat, for whoever shows the wells to take.
        self.events_of: list[deque[Event]] = [deque(maxlen=_EVENTS) for _ in self.tracks]
        self._clock = RoundClock(start.frame, start.starts_at / 1000)
        self._server = server
        self._send = send
        self._delays = [float(_LEAST_DELAY_FRAMES)] * len(self.tracks)
        self._followed_at = -math.inf
        self._check_length(start.members)
        self._check_seats(start.seat or 0)

    @property
    def playing(self) -> bool:
        """Whether we have a well that is still in the round."""
        return self.own is not None and not self.own.track.well.ended and self.result is None

    @property
    def well(self) -> Well:
        """Our own; for a spectator, the first seat's."""
        return self.tracks[self.seat or 0].well

    @property
    def events(self) -> deque[Event]:
        """Those of `well`."""
        return self.events_of[self.seat or 0]

    def frame(self, now: float) -> int:
        return min(self._clock.frame_at(now + self._server.offset), MAX_ROUND_FRAMES)

    def time_of(self, frame: float) -> float:
        return self._clock.time_of(math.ceil(frame)) - self._server.offset

    def countdown(self, now: float) -> float:
        """Seconds until the clock runs: positive at the start, and after a pause."""
        return self._clock.starts_at - self._server.offset - now

    def out_of_lease(self, now: float) -> bool:
        return self.playing and _is_past(self.lease, self.frame(now))

    def standing_still(self, now: float) -> bool:
        return self._clock_is_held(now) or self.out_of_lease(now)

    def _clock_is_held(self, now: float) -> bool:
        return self.paused is not None or self.countdown(now) > 0

    def pause_seconds_left(self, now: float) -> float:
        return max(0, self.paused.until / 1000 - self._server.offset - now) if self.paused else 0

    def lag_frames(self, seat: int, now: float) -> int:
        """How old the newest news of a well is."""
        return max(0, self.frame(now) - self.tracks[seat].through)

    def advance(self, now: float) -> bool:
        """Bring our well up to the present, or as near as the lease allows. Can it take a move?"""
        if not (own := self.own) or own.track.well.ended or self.result:
            return False
        frame, lease = self.frame(now), self.lease  # once, since every key waits for this
        still = self._clock_is_held(now) or _is_past(lease, frame)
        own.advance(lease if self.paused else min(frame, lease), standing_still=still)
        return not (still or own.track.well.ended)

    def act(self, action: Action, now: float) -> bool:
        if not (self.own and self.advance(now)):
            return False
        self.own.act(action)
        return True

    def next_due(self, now: float) -> float:
        """When `advance` must next be called, for the server's sake."""
        if not self.own or not self.playing or self.paused or self.out_of_lease(now):
            return math.inf
        frame = min(self.own.batch_due, self.lease + 1)
        return self.time_of(max(frame, self.frame(now) + 1))

    def follow(self, now: float) -> float:
        """Run the other wells. Returns when one of them will next change, as far as is known."""
        try:
            return math.inf if self.fault else self._follow(now)
        except IllegalInputError as error:
            self.fault = str(error)  # the session raises it, so that no screen has to
            return math.inf

    def _follow(self, now: float) -> float:
        frame, due = self.frame(now), math.inf
        decay = _DELAY_DECAY * min(1, now - self._followed_at)
        self._followed_at = now
        for seat, track in enumerate(self.tracks):
            if track.well.ended or (self.own and seat == self.seat):
                continue
            delay = max(self._delays[seat] - decay, frame - track.through, _LEAST_DELAY_FRAMES)
            delay = self._delays[seat] = min(delay, _MOST_DELAY_FRAMES)
            events = track.play_to(MAX_ROUND_FRAMES if self.result else frame - int(delay))
            if events and self.live and frame - track.well.frame < FPS:
                self.events_of[seat] += events
            if (change := track.next_change()) is not None:
                due = min(due, self.time_of(max(change + int(delay), frame + 1)))
        return due

    def receive(self, message: m.RoundNews, now: float) -> bool:
        """Whether to wake the screen. Most updates need not: a wake for the next change is set."""
        self.advance(now)
        match message:
            case m.Update():
                was_frozen = self.out_of_lease(now)
                if not self._update(message) and not was_frozen:
                    return False
            case m.Live():
                self._go_live(message)
            case m.Incoming() if self.own and self.playing:
                self._stamp(self.own, message)
            case m.Out():
                self._knock_out(message)
            case m.Paused():
                self._check_seats(*message.awaited)
                self.paused = message
            case m.Resume():
                self.paused = None
                self._clock = RoundClock(message.frame, message.starts_at / 1000)
            case m.Result():
                self._check_length(message.placings, message.wins)
                self._check_seats(*message.by_touch)
                self.result, self.paused = message, None
                self.ended_at = min(self.ended_at, now)  # it comes again on a new link
            case m.Saved():
                self._check_seats(*(seat for seat, _, _ in message.ratings))
                self.saved = message
        self.advance(now)
        return True

    def replay(self, result: m.Result) -> Replay:
        """The same round as the server's: our own well may have run a little past the end."""
        streams = [
            bytes(t.data[: p.size]) for t, p in zip(self.tracks, result.placings, strict=True)
        ]
        return Replay(self.header, streams, result.placings, int(time.time()))

    def _update(self, update: m.Update) -> bool:
        """Whether it changes a target, or tells of a well whose next change was not known."""
        is_news = bool(update.targets)
        most = max_stream_bytes(len(self.tracks)) + FORFEIT_BYTES
        for part in update.parts:
            self._check_seats(part.seat)
            if part.offset + len(part.data) > most or part.through > MAX_ROUND_FRAMES:
                raise ProtocolError("a stream longer than any round")
            if not (self.own and part.seat == self.seat):
                track = self.tracks[part.seat]
                was_unknown = track.next_change() is None
                track.extend(part.offset, part.data, part.through)
                is_news |= was_unknown and track.next_change() is not None
        self.lease = max(self.lease, update.lease)
        if update.targets:
            self._check_length(update.targets)
            self._check_seats(*update.targets)
            self.targets = update.targets
        return is_news

    def _stamp(self, own: OwnStream, incoming: m.Incoming) -> None:
        self._check_seats(incoming.sender)
        full = len(own.track.data) > max_stream_bytes(len(self.tracks))
        if full or incoming.lines > MAX_GARBAGE_LINES:
            raise ProtocolError("more garbage than any round holds")
        # After a reconnection, some of it may be stamped already.
        if incoming.number > own.track.well.garbage.arrivals:
            own.write(Garbage(*(getattr(incoming, name) for name in Garbage._fields)))

    def _go_live(self, confirmed: m.Live) -> None:
        self.live = True
        if self.own:
            self.own.resend(confirmed)
        elif (seat := self.seat) is not None:
            track = self.tracks[seat]
            track.play_to(track.through)
            self.own = OwnStream(self.header.number, track, self._send_batch, self.events.extend)

    def _send_batch(self, batch: m.Batch) -> None:
        if self.live:
            self._send(batch)

    def _knock_out(self, out: m.Out) -> None:
        self._check_seats(out.seat, out.by or 0)
        self.outs[out.seat] = out
        if self.own and out.seat == self.seat and out.forfeit:
            # The server ended our stream where it last had it, so what came after never happened.
            track = self.header.tracks()[out.seat]
            track.extend(0, bytes(self.own.track.data[: out.size]), out.frame)
            track.play_to(out.frame)
            track.write(max(out.frame, track.well.frame), Forfeit())
            self.tracks[out.seat] = self.own.track = track

    def _check_seats(self, *seats: int) -> None:
        if any(seat >= len(self.tracks) for seat in seats):
            raise ProtocolError("news of a seat that is not in the round")

    def _check_length(self, *by_seat: Sized) -> None:
        if any(len(items) != len(self.tracks) for items in by_seat):
            raise ProtocolError("a list that does not match the seats of the round")

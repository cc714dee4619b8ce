"""What starts a round and what comes out of it. The server and replays rank by the same code."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from twinwell_engine import Ending, Handicap, Rules, Stats, Well

from .limits import MAX_SEATS, MAX_SOLO_FRAMES, MAX_TEAMS
from .track import Track

Count = Annotated[int, Meta(ge=0, lt=2**53)]
Frame = Annotated[int, Meta(ge=0, le=MAX_SOLO_FRAMES)]
Seat = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]
Team = Annotated[int, Meta(ge=0, le=MAX_TEAMS)]  # 0 is no team
Name = Annotated[str, Meta(max_length=200)]
RulesData = dict[str, Any]  # checked by Rules.from_data, which can name what it does not know


class Record(Struct, frozen=True, omit_defaults=True):
    """Anything that is sent or stored. Defaults are left out, so they must never change."""


class Player(Record, frozen=True):
    name: Name
    team: Team = 0
    bot: bool = False
    attack_percent: int = 100
    garbage_rows: int = 0

    @property
    def handicap(self) -> Handicap:
        return Handicap(self.attack_percent, self.garbage_rows)


class Header(Record, frozen=True):
    """With the streams, this is the whole of a round. A seat is an index into `players`."""

    number: Count
    seed: Count
    rules: RulesData
    players: Annotated[list[Player], Meta(min_length=1, max_length=MAX_SEATS)]

    def tracks(self) -> list[Track]:
        rules, duel = Rules.from_data(self.rules), len(self.players) == 2
        return [Track(Well(rules, self.seed, p.handicap, duel=duel)) for p in self.players]

    def side(self, seat: int) -> int:
        return side_of(self.players[seat].team, seat)


def side_of(team: int, player: int) -> int:
    """Equal for teammates, and different for everyone else."""
    return -team or player


class Placing(Record, frozen=True):
    """How one seat's round went."""

    place: Count  # 1 is the winner; teammates and ties share one
    frames: Frame
    size: Count  # bytes of the stream that count
    ending: Ending | None = None  # None for a survivor
    knockouts: Count = 0
    pieces: Count = 0
    lines: Count = 0
    attack: Count = 0
    received: Count = 0
    garbage_cleared: Count = 0
    score: Count = 0

    @property
    def stats(self) -> Stats:
        return Stats(
            self.pieces, self.lines, self.attack, self.received, self.garbage_cleared, self.score
        )


def lasted(header: Header, tracks: Sequence[Track]) -> dict[int, float]:
    """For each side, the frame at which its last well went out: infinity if one has not."""
    frames: dict[int, float] = {}
    for seat, track in enumerate(tracks):
        ended, side = track.well.ended, header.side(seat)
        out_at = ended.frame if ended and ended.how is not Ending.FINISHED else math.inf
        frames[side] = max(frames.get(side, 0), out_at)
    return frames


def knocked_out_by(track: Track) -> int | None:
    ended = track.well.ended
    return track.last_attacker if ended and ended.how is Ending.TOPPED_OUT else None


def knockouts_of(tracks: Sequence[Track]) -> list[int]:
    """By seat. In a brawl of two, every top-out is the rival's, so none is a free fresh start."""
    credited = Counter(knocked_out_by(track) for track in tracks)
    for seat, track in enumerate(tracks):
        credited.update(1 - seat if len(tracks) == 2 else by for by in track.emptied_by)
    return [credited[seat] for seat in range(len(tracks))]


def places_of(header: Header, tracks: Sequence[Track]) -> list[int]:
    """By the frame of each top-out, never by when the news of it arrived.

    Sides that see a brawl out go by their knock-outs, and then by their attack.
    """
    merits = {side: [frame, 0, 0] for side, frame in lasted(header, tracks).items()}
    if tracks[0].well.rules.brawl_seconds:
        for seat, count in enumerate(knockouts_of(tracks)):
            merits[header.side(seat)][1] += count
            merits[header.side(seat)][2] += tracks[seat].stats.attack
    return [
        1 + sum(merit > merits[header.side(seat)] for merit in merits.values())
        for seat in range(len(tracks))
    ]


def placings(header: Header, tracks: Sequence[Track]) -> list[Placing]:
    places, knockouts = places_of(header, tracks), knockouts_of(tracks)
    return [
        Placing(
            place=places[seat],
            frames=track.well.frame,
            size=len(track.data),
            ending=track.well.ended.how if track.well.ended else None,
            knockouts=knockouts[seat],
            pieces=track.stats.pieces,
            lines=track.stats.lines,
            attack=track.stats.attack,
            received=track.stats.received,
            garbage_cleared=track.stats.garbage_cleared,
            score=track.stats.score,
        )
        for seat, track in enumerate(tracks)
    ]


def winners(header: Header, results: Sequence[Placing]) -> list[int]:
    """The seats of the one side in first place. Empty for a draw."""
    first = [seat for seat, placing in enumerate(results) if placing.place == 1]
    return first if len({header.side(seat) for seat in first}) == 1 else []

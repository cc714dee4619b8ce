"""The .twr file: a round's header, streams and result. docs/storage.md gives the layout."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise

from msgspec.structs import replace

from twinwell_engine import (
    FPS,
    Attacked,
    Event,
    Garbage,
    IllegalInputError,
    Input,
    Rules,
    RulesError,
)

from . import codec
from .limits import (
    FORFEIT_BYTES,
    LATEST_DATE,
    MAX_NAME_COLUMNS,
    MAX_ROUND_BYTES,
    MAX_ROUND_FRAMES,
    max_stream_bytes,
)
from .rounds import Count, Header, Name, Placing, Record, lasted, placings
from .text import cut, tidy
from .track import Track
from .workload import MOST_WAITING_ATTACKS, STEPS, STEPS_A_PIECE

MAGIC = b"TWINWELL"
FORMAT_VERSION = 1
SUFFIX = ".twr"
MAX_FILE_BYTES = MAX_ROUND_BYTES + 1024 * 1024  # before or after inflating

_PREAMBLE_BYTES = len(MAGIC) + 1 + 4
# Thrice what 99 players need. Unpacked, a byte of msgpack can take 70 of memory.
_MAX_SUMMARY_BYTES = 128 * 1024
# Playing takes time by the byte. This is 99 quick players who all last a quarter of an hour.
_MAX_INPUT_MEGABYTES = 2
_MISCOUNTED_PIECES = 100  # are played all the same, so that `verify` can name the true figure
_VERIFIED_AT_ONCE = 60 * FPS


class ReplayError(Exception):
    """The message finishes the sentence "FILE ..."."""


class Replay(Record, frozen=True):
    header: Header
    streams: list[bytes]
    placings: list[Placing]
    played_at: Count  # seconds since 1970
    mode: Name = "versus"

    @property
    def frames(self) -> int:
        return max(placing.frames for placing in self.placings)

    def tracks(self) -> list[Track]:
        """Every well at frame 0, with its whole stream ahead of it."""
        tracks = self.header.tracks()
        for track, stream, placing in zip(tracks, self.streams, self.placings, strict=True):
            track.extend(0, stream, placing.frames)
        return tracks


class FirstRun:
    """Plays a replay that nothing vouches for. Raises ReplayError rather than do too much work.

    The work is reckoned from the recorded result, and the wells are then held to that.
    """

    def __init__(self, replay: Replay) -> None:
        pieces, inputs = sum(p.pieces for p in replay.placings), sum(map(len, replay.streams))
        if (steps := inputs + STEPS_A_PIECE * pieces) > (most := STEPS.given(replay.streams)):
            raise ReplayError(
                f"is too much work to play: its pieces and inputs take {steps:,} steps, "
                f"and the limit for a replay of its size is {most:,}"
            )
        self.tracks, self._placings = replay.tracks(), replay.placings

    def play_to(self, seat: int, frame: int, note: Callable[[int, Input], None]) -> list[Event]:
        """As `Track.play_to`. Go a minute or so at a time: pieces are counted only afterwards."""
        track, recorded = self.tracks[seat], self._placings[seat].pieces

        def check(at: int, given: Input) -> None:
            if len(track.well.garbage.pending) > MOST_WAITING_ATTACKS:
                raise IllegalInputError(f"more than {MOST_WAITING_ATTACKS} attacks wait at once")
            note(at, given)

        try:
            events = track.play_to(frame, check)
        except IllegalInputError as error:
            raise ReplayError(f"has an impossible stream in seat {seat + 1}: {error}") from error
        if track.stats.pieces > recorded + _MISCOUNTED_PIECES:
            raise ReplayError(
                f"records pieces {recorded} for seat {seat + 1}, but its inputs give far more"
            )
        return events


class _Summary(Record, frozen=True):
    """All but the streams, which follow it in the file, each of its placing's size."""

    header: Header
    placings: list[Placing]
    played_at: Count
    mode: Name = "versus"


def encode_replay(replay: Replay) -> bytes:
    summary = codec.pack(_Summary(replay.header, replay.placings, replay.played_at, replay.mode))
    body = zlib.compress(b"".join([len(summary).to_bytes(4), summary, *replay.streams]))
    return _preamble(body) + body


def decode_replay(data: bytes) -> Replay:
    """Checks the file's form and cleans its text. Only `verify` plays the streams."""
    if not data.startswith(MAGIC):
        raise ReplayError("is not a Twinwell replay")
    if len(data) > len(MAGIC) and data[len(MAGIC)] > FORMAT_VERSION:
        raise ReplayError("was saved by a newer Twinwell; upgrade to open it")
    if len(data) > MAX_FILE_BYTES:
        raise ReplayError("is larger than any replay")
    body = data[_PREAMBLE_BYTES:]
    if data[:_PREAMBLE_BYTES] != _preamble(body):
        raise ReplayError("is damaged: it was cut short or altered")
    try:
        replay = _parse(_inflate(body))
        _check_length(replay)
        replay.header.tracks()
    except (zlib.error, codec.ProtocolError) as error:
        raise ReplayError(f"is damaged: it holds {tidy(str(error))}") from error
    except RulesError as error:
        raise ReplayError(f"has rules that this version cannot play: {tidy(str(error))}") from error
    return replay


def _preamble(body: bytes) -> bytes:
    return MAGIC + bytes([FORMAT_VERSION]) + zlib.crc32(body).to_bytes(4)


def _inflate(body: bytes) -> bytes:
    inflater = zlib.decompressobj()
    content = inflater.decompress(body, MAX_FILE_BYTES)
    if not inflater.eof or inflater.unused_data:
        raise ReplayError("is damaged, or larger than any replay")
    return content


def _parse(content: bytes) -> Replay:
    summary_bytes = int.from_bytes(content[:4])
    if summary_bytes > _MAX_SUMMARY_BYTES:
        raise ReplayError("is damaged, or larger than any replay")
    summary = codec.convert(codec.unpack(content[4 : 4 + summary_bytes]), _Summary)
    edges = list(accumulate((p.size for p in summary.placings), initial=4 + summary_bytes))
    if edges[-1] != len(content) or len(summary.placings) != len(summary.header.players):
        raise ReplayError("is damaged: its players, streams and results do not match up")
    players = [replace(player, name=_shown(player.name)) for player in summary.header.players]
    return Replay(
        replace(summary.header, players=players),
        [content[start:end] for start, end in pairwise(edges)],
        summary.placings,
        summary.played_at,
        _shown(summary.mode),
    )


def _shown(untrusted: str) -> str:
    return cut(tidy(untrusted), MAX_NAME_COLUMNS)


def _check_length(replay: Replay) -> None:
    players = len(replay.header.players)
    too_many_bytes = max(map(len, replay.streams)) > max_stream_bytes(players) + FORFEIT_BYTES
    endless = replay.frames > MAX_ROUND_FRAMES or Rules.from_data(replay.header.rules).solo_only
    if too_many_bytes or (players > 1 and endless):
        raise ReplayError("is longer than any round can be")
    if sum(map(len, replay.streams)) > _MAX_INPUT_MEGABYTES * 2**20:
        raise ReplayError(f"has more than {_MAX_INPUT_MEGABYTES} MB of inputs, too many to play")
    if replay.played_at > LATEST_DATE:
        raise ReplayError("is damaged: its date is not a real one")


def verify(replay: Replay) -> None:
    """Raise unless the recorded result follows from the inputs."""
    run = FirstRun(replay)
    header, tracks = replay.header, run.tracks
    unsent: Counter[tuple[int, int]] = Counter()  # by sender and lines

    def note_arrival(victim: int, _frame: int, given: Input) -> None:
        if isinstance(given, Garbage):
            if given.sender >= len(tracks) or header.side(given.sender) == header.side(victim):
                raise IllegalInputError("garbage that no rival sent")
            unsent[given.sender, given.lines] += 1

    for seat, track in enumerate(tracks):
        for frame in [*range(0, track.through, _VERIFIED_AT_ONCE), track.through]:
            events = run.play_to(seat, frame, partial(note_arrival, seat))
            unsent.subtract((seat, event.lines) for event in events if isinstance(event, Attacked))
        if not track.played_out:
            raise ReplayError(f"has inputs after the end of the round in seat {seat + 1}")
    if +unsent:
        raise ReplayError("has garbage that nobody sent")
    _compare(replay.placings, placings(header, tracks))
    if not _decided(header, tracks):
        raise ReplayError("stops before its round was decided")


def _decided(header: Header, tracks: Sequence[Track]) -> bool:
    """Without this, a loser could cut their stream short of the top-out and pass for a survivor."""
    survived = [track.well.frame for track in tracks if not track.well.ended]
    if len(tracks) == 1 or all(frame >= MAX_ROUND_FRAMES for frame in survived):
        return True
    *losers, _ = sorted(lasted(header, tracks).values())
    return bool(losers) and max(survived) >= losers[-1]


def _compare(recorded: Sequence[Placing], simulated: Sequence[Placing]) -> None:
    for seat, (claim, truth) in enumerate(zip(recorded, simulated, strict=True), 1):
        for name in Placing.__struct_fields__:
            if getattr(claim, name) != getattr(truth, name):
                raise ReplayError(
                    f"records {name} {getattr(claim, name)} for seat {seat}, "
                    f"but its inputs give {getattr(truth, name)}"
                )

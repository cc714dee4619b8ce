"""The .twr file: a round's header, streams and result. docs/replays.md gives the layout."""

import zlib
from collections import Counter
from collections.abc import Sequence

from twinwell_engine import Attacked, Garbage, IllegalInputError, Input, Rules, RulesError

from . import codec
from .limits import FORFEIT_BYTES, MAX_ROUND_BYTES, MAX_ROUND_FRAMES, max_stream_bytes
from .rounds import Count, Header, Name, Placing, Record, placings
from .track import Track

MAGIC = b"TWINWELL"
FORMAT_VERSION = 1
SUFFIX = ".twr"
MAX_FILE_BYTES = MAX_ROUND_BYTES + 1024 * 1024  # before or after inflating

_PREAMBLE_BYTES = len(MAGIC) + 1 + 4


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


def encode_replay(replay: Replay) -> bytes:
    body = zlib.compress(codec.pack(replay))
    return MAGIC + bytes([FORMAT_VERSION]) + zlib.crc32(body).to_bytes(4) + body


def decode_replay(data: bytes) -> Replay:
    """Checks the file's form. Only `verify` checks that the streams can be played."""
    if not data.startswith(MAGIC):
        raise ReplayError("is not a Twinwell replay")
    if len(data) > len(MAGIC) and data[len(MAGIC)] > FORMAT_VERSION:
        raise ReplayError("was saved by a newer Twinwell; upgrade to open it")
    if len(data) > MAX_FILE_BYTES:
        raise ReplayError("is larger than any replay")
    body = data[_PREAMBLE_BYTES:]
    if data[len(MAGIC) : _PREAMBLE_BYTES] != bytes([FORMAT_VERSION]) + zlib.crc32(body).to_bytes(4):
        raise ReplayError("is damaged: it was cut short or altered")
    try:
        inflater = zlib.decompressobj()
        packed = inflater.decompress(body, MAX_FILE_BYTES)
        if not inflater.eof:
            raise ReplayError("is damaged, or larger than any replay")
        replay = codec.convert(codec.unpack(packed), Replay)
        _check_sizes(replay)
        replay.header.tracks()
    except (zlib.error, codec.ProtocolError) as error:
        raise ReplayError(f"is damaged: it holds {error}") from error
    except RulesError as error:
        raise ReplayError(f"has rules that this version cannot play: {error}") from error
    return replay


def _check_sizes(replay: Replay) -> None:
    players = len(replay.header.players)
    if not players == len(replay.streams) == len(replay.placings):
        raise ReplayError("is damaged: its players, streams and results do not match up")
    too_many_bytes = max(map(len, replay.streams)) > max_stream_bytes(players) + FORFEIT_BYTES
    endless = replay.frames > MAX_ROUND_FRAMES or Rules.from_data(replay.header.rules).solo_only
    if too_many_bytes or (players > 1 and endless):
        raise ReplayError("is longer than any round can be")


def verify(replay: Replay) -> None:
    """Raise unless the recorded result follows from the inputs."""
    tracks = replay.tracks()
    unsent: Counter[tuple[int, int]] = Counter()  # by sender and lines

    def note_arrival(_frame: int, given: Input) -> None:
        if isinstance(given, Garbage):
            unsent[given.sender, given.lines] += 1

    for seat, track in enumerate(tracks):
        try:
            events = track.play_to(track.through, note_arrival)
        except IllegalInputError as error:
            raise ReplayError(f"has an impossible stream in seat {seat + 1}: {error}") from error
        if not track.played_out:
            raise ReplayError(f"has inputs after the end of the round in seat {seat + 1}")
        unsent.subtract((seat, event.lines) for event in events if isinstance(event, Attacked))
    if +unsent:
        raise ReplayError("has garbage that nobody sent")
    _compare(replay.placings, placings(replay.header, tracks))


def _compare(recorded: Sequence[Placing], simulated: Sequence[Placing]) -> None:
    for seat, (claim, truth) in enumerate(zip(recorded, simulated, strict=True), 1):
        for name in Placing.__struct_fields__:
            if getattr(claim, name) != getattr(truth, name):
                raise ReplayError(
                    f"records {name} {getattr(claim, name)} for seat {seat}, "
                    f"but its inputs give {getattr(truth, name)}"
                )

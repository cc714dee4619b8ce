import re
import tracemalloc
import zlib

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support.replays import GOLDEN, golden, made_up, replay_of
from twinwell_engine import Action, Ending, Garbage, Skip
from twinwell_protocol.limits import MAX_ROUND_FRAMES, MAX_SOLO_FRAMES
from twinwell_protocol.replay import (
    MAX_FILE_BYTES,
    ReplayError,
    decode_replay,
    encode_replay,
    verify,
)
from twinwell_protocol.rounds import Header, Placing, Player
from twinwell_protocol.stream import encode_entry

FILE = (GOLDEN / "modern.twr").read_bytes()
DUEL = golden("modern")
CONTENT = zlib.decompress(FILE[13:])
SUMMARY_END = 4 + int.from_bytes(CONTENT[:4])


def sealed(body):
    """A file whose checksum is right, whatever it holds."""
    return FILE[:9] + zlib.crc32(body).to_bytes(4) + body


def holding(summary, streams=CONTENT[SUMMARY_END:]):
    return sealed(zlib.compress(len(summary).to_bytes(4) + summary + streams))


def complaint(data):
    """What is wrong with a file: one printable line, or "" if it verifies."""
    try:
        verify(decode_replay(data))
    except ReplayError as error:
        line = str(error)
    else:
        return ""
    assert line.isprintable()
    assert len(line) < 500
    return line


def about(replay):
    return complaint(encode_replay(replay))


def with_header(**changes):
    return replace(DUEL, header=replace(DUEL.header, **changes))


def played(*inputs, teams=(0, 0), through=(600, 600), rules=None):
    """A round with honest figures for its inputs, each a seat, a frame and an input."""
    header = Header(1, 1, rules or {}, [Player("p", team) for team in teams])
    tracks = header.tracks()
    for seat, frame, entry in inputs:
        tracks[seat].write(frame, entry)
    for track, frame in zip(tracks, through, strict=True):
        track.write(max(frame, track.through))
    return replay_of(header, tracks)


def topping_out(seat, frame):
    return [(seat, frame, Action.HARD_DROP)] * 20


def test_a_replay_reads_back_as_it_was_written():
    replay = replace(DUEL, mode="sprint")
    assert decode_replay(encode_replay(replay)) == replay


def test_the_largest_room_with_the_longest_names_fits_the_format():
    player = Player(("𝐱" + "\U0001d167" * 3) * 16, 4, True, 400, 12)
    figures = dict.fromkeys(Placing.__struct_fields__[4:], 2**40)
    replay = made_up(*[player] * 99, **figures)
    assert decode_replay(encode_replay(replay)) == replay


@pytest.mark.parametrize("data", [b"", b"hello\n", b"SQLite format 3\0", FILE[1:]], ids=len)
def test_a_foreign_file_is_named_as_such(data):
    assert complaint(data) == "is not a Twinwell replay"


def test_a_newer_format_asks_for_an_upgrade():
    assert "newer Twinwell" in complaint(FILE[:8] + b"\x02" + FILE[9:])


def test_a_file_cut_anywhere_or_added_to_is_damaged():
    assert all("damaged" in complaint(FILE[:size]) for size in range(8, len(FILE)))
    assert "damaged" in complaint(FILE + b"\0")
    assert "damaged" in complaint(sealed(FILE[13:] + b"\0"))
    assert "damaged" in complaint(sealed(FILE[13:-1]))


def test_a_change_to_any_one_byte_is_noticed():
    assert all(complaint(FILE[:n] + bytes([FILE[n] ^ 1]) + FILE[n + 1 :]) for n in range(len(FILE)))


def test_the_start_of_an_endless_file_is_enough_to_refuse_it():
    assert complaint(FILE.ljust(MAX_FILE_BYTES + 1, b"\0")) == "is larger than any replay"


def inflating_without_end():
    packer = zlib.compressobj()
    megabyte = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
    return sealed(megabyte + megabyte[2:] * 500)


def millions_of_lists():
    row = b"\xdc\x10\x00" + b"\x90" * 4096
    return holding(b"\x81\xa1x\xdc\x07\xd0" + row * 2000, b"")


@pytest.mark.parametrize("make", [inflating_without_end, millions_of_lists])
def test_a_small_file_that_would_fill_the_memory_is_refused_in_little(make):
    data = make()
    tracemalloc.start()
    try:
        assert "larger than any replay" in complaint(data)
        assert tracemalloc.get_traced_memory()[1] < 3 * MAX_FILE_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("replay", "words"),
    [
        (made_up("a", "b", frames=MAX_ROUND_FRAMES + 1), "longer than any round"),
        (made_up("a", "b", stream=bytes(300_000)), "longer than any round"),
        (with_header(rules={"losing": "never"}), "longer than any round"),
        (made_up("a", frames=MAX_SOLO_FRAMES + 1), "damaged"),
        (made_up(*"a" * 100), "damaged"),
        (replace(DUEL, played_at=2**50), "date"),
        (replace(DUEL, streams=DUEL.streams[:1]), "do not match up"),
        (with_header(players=[Player("a")] * 3), "do not match up"),
        (with_header(rules={"wind": 3}), "unknown rules option 'wind'"),
        (with_header(players=[Player("a", attack_percent=10**6)] * 2), "handicap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_round_that_could_not_have_been_played_is_refused_unplayed(replay, words):
    with pytest.raises(ReplayError, match=words):
        decode_replay(encode_replay(replay))


def test_names_and_the_mode_are_cleaned_as_they_are_read():
    hostile = with_header(players=[Player("\x1b[2Jann\n"), Player("名" * 100)])
    replay = decode_replay(encode_replay(replace(hostile, mode="\x1b]0;x\x07zen")))
    assert [player.name for player in replay.header.players] == ["ann", "名" * 8]
    assert replay.mode == "zen"


@pytest.mark.parametrize("figure", ["place", "knockouts", "pieces", "attack", "received", "score"])
def test_a_forged_figure_is_caught_and_named(figure):
    first, second = DUEL.placings
    forged = replace(second, **{figure: getattr(second, figure) + 1})
    assert f"records {figure}" in about(replace(DUEL, placings=[first, forged]))


def test_a_forged_header_is_caught():
    assert about(with_header(seed=DUEL.header.seed + 1))
    assert about(with_header(rules={"attack": "lines"}))


def test_a_loser_cannot_win_by_cutting_their_stream_short():
    assert about(played(*topping_out(1, 500))) == ""
    assert "before its round was decided" in about(played(*topping_out(1, 500), through=(499, 0)))


@pytest.mark.parametrize("teams", [(0, 0), (1, 1)])
def test_a_round_cannot_stop_with_everyone_still_in(teams):
    assert "before its round was decided" in about(played(teams=teams))


def test_a_round_that_runs_out_of_time_is_a_true_draw():
    assert about(played(*((seat, 0, Skip(MAX_ROUND_FRAMES)) for seat in (0, 1)))) == ""


@pytest.mark.parametrize(
    ("sender", "words"), [(1, "nobody sent"), (0, "no rival"), (2, "no rival"), (7, "no rival")]
)
def test_made_up_garbage_is_caught(sender, words):
    inputs = [(0, 5, Garbage(1, sender, 4, 0)), *topping_out(1, 500)]
    assert words in about(played(*inputs, teams=(1, 2, 1), through=(600, 0, 600)))


@pytest.mark.parametrize(
    ("stream", "words"),
    [
        (encode_entry(4000, Action.LEFT), "after the end"),
        (b"\x80", "after the end"),
        (b"\x0c", "unknown entry"),
        (b"\x00" * 65, "64 actions"),
        (b"\xff" * 9, "too large"),
        (encode_entry(0, Skip(2**27)), "skip past the end"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_stream_is_caught(stream, words):
    assert words in about(made_up("ann", stream=stream))


def test_a_solo_game_verifies_whether_it_was_finished_or_not():
    finished = played(teams=[0], through=[600], rules={"goal_seconds": 5})
    assert finished.placings[0].ending is Ending.FINISHED
    assert about(finished) == about(played(teams=[0], through=[600])) == ""


edits = st.tuples(st.integers(0, len(CONTENT)), st.integers(0, 3), st.binary(max_size=3))


@given(st.lists(edits, min_size=1, max_size=3))
def test_content_altered_at_random_gets_one_line_or_still_gives_the_same_places(edits):
    content = bytearray(CONTENT)
    for at, length, new in edits:
        content[at : at + length] = new
    data = sealed(zlib.compress(content))
    assert complaint(data) or [p.place for p in decode_replay(data).placings] == [
        p.place for p in DUEL.placings
    ]


def slots(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from slots(item)


def test_no_field_can_hold_a_value_that_gets_more_than_one_line():
    summary = msgpack.unpackb(CONTENT[4:SUMMARY_END])
    nonsense = [None, -1, 2**64 - 1, 1.5, "\x1b[2J" * 200, b"x", [], {"\x07": [{}]}]
    for container, key in list(slots(summary)):
        original = container[key]
        for container[key] in nonsense:
            assert complaint(holding(msgpack.packb(summary))) or key in ("rules", "ending")
        container[key] = original


@given(st.binary(max_size=200), st.sampled_from([sealed, holding]))
def test_random_bytes_with_a_good_checksum_are_damaged(data, wrap):
    assert "damaged" in complaint(wrap(data))


@given(st.binary(max_size=200))
def test_random_bytes_in_place_of_a_stream_spoil_a_true_replay_with_the_cause_named(stream):
    bob = replace(DUEL.placings[1], size=len(stream))
    forged = replace(DUEL, streams=[DUEL.streams[0], stream], placings=[DUEL.placings[0], bob])
    assert re.search(r"in seat 2\b|garbage that nobody sent|, but its inputs give", about(forged))


moves = st.lists(st.tuples(st.integers(0, 40), st.sampled_from(Action)), max_size=60)


@given(moves, st.sampled_from(["pieces", "lines", "attack", "received", "knockouts", "score"]))
def test_random_play_bears_out_its_own_result_and_no_better_one(moves, figure):
    header = Header(1, 1, {}, [Player("ann")])
    [track] = header.tracks()
    for frames, action in moves:
        track.write(track.well.frame + frames, action)
    honest = replay_of(header, [track])
    assert about(honest) == ""

    true = getattr(honest.placings[0], figure)
    boast = replace(honest, placings=[replace(honest.placings[0], **{figure: true + 1})])
    assert about(boast) == f"records {figure} {true + 1} for seat 1, but its inputs give {true}"

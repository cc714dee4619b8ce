import zlib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.daily import DIG_DAY, SPRINT_DAY, entry, moves_of, track_of
from twinwell_engine import Action, Forfeit, Garbage, Skip
from twinwell_protocol import messages as m
from twinwell_protocol.codec import client_decoder, encode
from twinwell_protocol.daily import (
    DAY_SECONDS,
    RunError,
    check_run,
    game_of,
    is_open,
    pack_run,
    unpack_run,
)
from twinwell_protocol.limits import MAX_DAILY_FRAMES, MAX_DAILY_RUN_BYTES, MAX_DAILY_STREAM_BYTES
from twinwell_protocol.stream import encode_entry


def checked(day, run):
    return check_run(day, unpack_run(run))


def first_bag(day):
    well = game_of(day).well()
    return well.piece.kind + well.queue.upcoming[:6]


def test_each_piece_comes_in_each_place_of_the_first_bag_about_as_often():
    bags = [first_bag(day) for day in range(SPRINT_DAY, SPRINT_DAY + 1400)]
    counts = Counter((place, kind) for bag in bags for place, kind in enumerate(bag))
    assert len(counts) == 49
    assert 150 < min(counts.values()) <= max(counts.values()) < 250


def test_a_days_game_never_changes():
    games = [(str(g.date), g.kind, g.seed) for g in map(game_of, (SPRINT_DAY, DIG_DAY))]
    assert games == [("2027-01-02", "sprint", 777916344), ("2027-01-03", "dig", 291749642)]


def test_a_day_is_open_from_its_midnight_until_an_hour_after_the_next():
    start = DIG_DAY * DAY_SECONDS
    moments = (-1, 0, DAY_SECONDS + 3599, DAY_SECONDS + 3600)
    assert [is_open(DIG_DAY, start + each) for each in moments] == [False, True, True, False]


@pytest.mark.parametrize("day", [SPRINT_DAY, DIG_DAY])
def test_a_runs_time_comes_from_playing_it_and_a_retimed_copy_has_the_same_stacking(day):
    slow, quick = (checked(day, entry(day, pace).run) for pace in (20, 10))
    pieces = len(moves_of(day))
    assert (slow.frames, quick.frames, quick.pieces) == (20 * pieces, 10 * pieces, pieces)
    assert slow.stacking == quick.stacking != checked(day, entry(day, level=7).run).stacking


def whole():
    return bytes(track_of(DIG_DAY).data)


BAD_STREAMS = {
    "nothing": (lambda: b"", "does not end at the goal"),
    "cut short": (lambda: whole()[: len(whole()) // 2], "does not end at the goal"),
    "another day's": (lambda: bytes(track_of(SPRINT_DAY).data), "game is over|not end at the goal"),
    "stopped gravity": (lambda: encode_entry(0, Skip(5)) + whole(), "not a move"),
    "own garbage": (lambda: encode_entry(0, Garbage(1, 0, 4, 0)) + whole(), "not a move"),
    "given up": (lambda: encode_entry(0, Forfeit()), "not a move"),
    "played on": (lambda: whole() + encode_entry(1, Action.LEFT), "game is over"),
    "too quick": (lambda: encode_entry(0, Action.LEFT) * 65, "more than 64 actions"),
    "too many bytes": (lambda: bytes(5_000_000), "too long"),
}


@pytest.mark.parametrize("name", BAD_STREAMS)
def test_a_stream_that_is_no_finished_run_is_refused_with_the_cause(name):
    stream, cause = BAD_STREAMS[name]
    with pytest.raises(RunError, match=cause):
        checked(DIG_DAY, zlib.compress(stream()))


@pytest.mark.parametrize(("limit", "most"), [("PIECES", 10), ("FRAMES", 100)])
def test_checking_stops_at_its_limits(monkeypatch, limit, most):
    run = entry(DIG_DAY).run
    monkeypatch.setattr(f"twinwell_protocol.daily.MAX_DAILY_{limit}", most)
    with pytest.raises(RunError):
        checked(DIG_DAY, run)


@given(st.binary(max_size=300), st.booleans())
def test_any_bytes_are_refused_cleanly(data, deflated):
    with pytest.raises(RunError):
        checked(SPRINT_DAY, zlib.compress(data) if deflated else data)


def test_a_run_that_is_too_long_is_not_packed_and_the_longest_fits_a_message():
    for run in ((bytes(MAX_DAILY_STREAM_BYTES + 1), 1, 1), (b"", MAX_DAILY_FRAMES + 1, 1)):
        with pytest.raises(RunError, match="30 minutes, 1,000 pieces and 16 KB"):
            pack_run(*run)
    longest = m.EnterDaily(DIG_DAY, bytes(MAX_DAILY_RUN_BYTES))
    assert list(client_decoder().feed(encode(longest))) == [longest]

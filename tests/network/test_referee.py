"""The exact edges of what the referee accepts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from twinwell_client.net.own_stream import OwnStream
from twinwell_engine import PRESETS, Action, IllegalInputError, Skip
from twinwell_protocol.codec import client_decoder, encode
from twinwell_protocol.messages import Batch
from twinwell_protocol.rounds import Header, Player
from twinwell_protocol.stream import encode_entry
from twinwell_server.logic.people.person import Person
from twinwell_server.logic.rounds.referee import Referee


def new_track(preset="modern", seed=1):
    return Header(1, seed, PRESETS[preset].to_data(), [Player("a"), Player("b")]).tracks()[0]


def new_referee(track=None, max_bytes=10**6):
    return Referee(0, Person(1, "a", b"", b"", False, None), track or new_track(), max_bytes)


def test_a_batch_may_reach_the_lease_but_not_pass_it():
    referee = new_referee()
    referee.accept(Batch(1, 0, 60))
    with pytest.raises(IllegalInputError, match="beyond the lease"):
        referee.accept(Batch(1, 0, 61))


def test_the_lease_is_renewed_only_within_a_second_of_the_present():
    referee = new_referee()
    referee.accept(Batch(1, 0, 10))
    assert referee.renew_lease(70)
    assert not referee.renew_lease(71)
    assert referee.lease == 130


def test_garbage_may_be_stamped_on_the_first_frame_past_the_lease():
    referee = new_referee()
    garbage = referee.owe(1, 2, 3, 0)
    referee.renew_lease(50)
    referee.accept(Batch(1, 0, 61))
    referee.accept(Batch(1, 0, 70, encode_entry(61, garbage)))
    assert referee.track.well.garbage.lines == 2


@pytest.mark.parametrize("stamped", [True, False])
def test_garbage_may_not_wait_a_frame_longer(stamped):
    referee = new_referee()
    garbage = referee.owe(1, 2, 3, 0)
    referee.renew_lease(50)
    with pytest.raises(IllegalInputError, match="withheld"):
        referee.accept(Batch(1, 0, 62, encode_entry(62, garbage) if stamped else b""))


@pytest.mark.parametrize(
    "batch",
    [
        Batch(1, 0, 30),
        Batch(1, 3, 30),
        Batch(1, 2, 19),
        Batch(1, 2, 30, encode_entry(9, Action.LEFT)),
    ],
    ids=["repeated", "gap", "earlier frame", "backdated move"],
)
def test_what_was_confirmed_cannot_be_rewritten(batch):
    referee = new_referee()
    referee.accept(Batch(1, 0, 20, encode_entry(10, Action.LEFT)))
    with pytest.raises(IllegalInputError):
        referee.accept(batch)


def test_moves_after_a_top_out_are_refused():
    referee, drops = new_referee(), encode_entry(0, Action.HARD_DROP) * 19
    with pytest.raises(IllegalInputError, match="do not end"):
        referee.accept(Batch(1, 0, 5, drops + encode_entry(5, Action.LEFT)))


@pytest.mark.parametrize("frame", [20, 400])
def test_an_illegal_batch_leaves_no_trace(frame):
    referee = new_referee()
    referee.lease = 1000
    referee.accept(Batch(1, 0, frame, encode_entry(10, Action.HARD_DROP)))
    before = referee.track.well.checksum(), bytes(referee.track.data)
    with pytest.raises(IllegalInputError):
        referee.accept(Batch(1, 2, 500, encode_entry(440, Action.HARD_DROP), checksum=1))
    assert (referee.track.well.checksum(), bytes(referee.track.data)) == before


def test_a_stream_has_a_size_limit():
    referee = new_referee(max_bytes=10)
    referee.accept(Batch(1, 0, 1, bytes(10)))
    with pytest.raises(IllegalInputError, match="more input"):
        referee.accept(Batch(1, 10, 2, bytes(1)))


def test_only_the_part_of_a_skip_that_was_not_excused_is_charged():
    referee = new_referee()
    referee.excused = 30
    referee.accept(Batch(1, 0, 60, encode_entry(0, Skip(60))))
    assert referee.lost_seconds == 0.5


STEPS = st.one_of(
    st.tuples(st.just("act"), st.lists(st.sampled_from(Action), min_size=1, max_size=80)),
    st.tuples(st.just("wait"), st.integers(1, 50)),  # the longer waits become skips
    st.tuples(st.just("cut"), st.none()),
    st.tuples(st.just("garbage"), st.tuples(st.integers(1, 6), st.integers(0, 9))),
    st.tuples(st.just("relay"), st.integers(0, 30)),
)


@given(st.sampled_from(list(PRESETS)), st.integers(1, 2**31 - 2), st.lists(STEPS, min_size=30))
def test_random_streams_in_random_batches_give_one_state_everywhere(preset, seed, steps):
    mine, theirs = new_track(preset, seed), new_track(preset, seed)
    referee, decoder = new_referee(new_track(preset, seed)), client_decoder()
    own = OwnStream(
        1, mine, lambda batch: referee.accept(*decoder.feed(encode(batch))), lambda events: None
    )

    def relay(frames_behind):
        part = referee.take_part()
        theirs.extend(part.offset, part.data, part.through)
        theirs.play_to(part.through - frames_behind)

    for step, detail in steps:
        if mine.well.ended:
            break
        referee.renew_lease(mine.well.frame)
        if step == "act":
            for action in detail:
                own.act(action)
        elif step == "wait":
            own.advance(mine.well.frame + detail, standing_still=False)
        elif step == "cut":
            own.advance(mine.well.frame, standing_still=True)
        elif step == "garbage":
            own.write(referee.owe(1, *detail, 0))
        else:
            relay(detail)
    own.advance(mine.well.frame, standing_still=True)
    relay(0)
    for track in (referee.track, theirs):
        assert track.data == mine.data
        assert track.well.checksum() == mine.well.checksum()
        assert (track.stats, track.well.ended) == (mine.stats, mine.well.ended)

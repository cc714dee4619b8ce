"""One client cannot slow another, and slow is not dead."""

from contextlib import closing
from random import Random

import pytest

from tests.support.probes import HELLO, Probe
from tests.support.replays import made_up, owners_of
from twinwell_engine.inputs import Action
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_SEATS
from twinwell_protocol.replay import MAX_FILE_BYTES, ReplayError, decode_replay, encode_replay
from twinwell_protocol.stream import encode_entry
from twinwell_server import limits
from twinwell_server.history.store import Store


def test_a_rush_into_one_room_costs_each_person_a_few_messages(world):
    first, *_ = [Probe(world, HELLO, m.Login(f"p{n}"), m.Join("main")) for n in range(200)]
    world.run(0.2)
    assert len(first.messages) < 3 * limits.SMALL_ROOM
    assert len(first.last(m.RoomView).members) == 200
    assert first.last(m.Chat).text == "p8, p9, p10 and 189 more joined"


def test_a_save_goes_ahead_of_questions_and_behind_earlier_saves(world):
    answers = []
    for _ in range(2):
        world.history.answer(m.AskLadder(), "ann", answers.append)
        world.history.record(made_up("ann", "bob"), [b"a", b"b"], answers.append)
    world.run(0.2)
    assert [getattr(answer, "replay", None) for answer in answers] == [1, 2, None, None]


def test_an_asker_far_down_the_ladder_has_the_rank_that_the_whole_ladder_gives(tmp_path):
    chance, names = Random(1), [f"p{n}" for n in range(12)]
    with closing(Store(tmp_path, 0)) as store:
        for _ in range(12):
            replay = made_up(*chance.sample(names, 2))
            store.rounds.record(replay, owners_of(replay), fair=chance.random() < 0.6)
        for rung in store.ladder.top().rungs[2:]:
            assert store.ladder.top(rung.name, 2).rungs[2:] == [rung]


def test_the_largest_replay_comes_in_small_chunks_as_fast_as_they_are_asked_for(world, tmp_path):
    world.history.record(made_up("ann", "bob"), [b"", b""], print)
    world.history.do_jobs(world.now)
    (tmp_path / "replays" / "00000001.twr").write_bytes(bytes(MAX_FILE_BYTES))
    ann, size = Probe(world, HELLO, m.Login("ann")), 0
    while size < MAX_FILE_BYTES:
        ann.say(m.AskReplay(1, size))
        world.history.do_jobs(world.now)
        chunk = ann.messages.pop()
        assert 0 < len(chunk.data) * 8 / 256_000 < 1
        size += len(chunk.data)


def test_inputs_far_past_any_players_speed_wait_their_turn(world):
    ann, bob = (Probe(world, HELLO, m.Login(n), m.Join("main"), m.SetReady(True)) for n in "ab")
    frame = encode_entry(1, Action.LEFT) + encode_entry(0, Action.LEFT) * 9
    data = frame * 30
    world.run(limits.COUNTDOWN_SECONDS)
    for half in range(52):
        world.run(0.5)
        ann.say(m.Batch(1, half * len(data), 30 * (half + 1), data))
        bob.say(m.Batch(1, 0, 30 * (half + 1)))
    parts = [part for each in bob.messages if isinstance(each, m.Update) for part in each.parts]
    rate, burst = limits.INPUT_RATE
    assert burst < sum(len(part.data) for part in parts) <= burst + 26 * rate < 50 * len(data)
    assert not ann.closed


def test_a_replay_that_would_take_minutes_to_play_is_refused_by_its_size():
    crafted = made_up(*map(str, range(MAX_SEATS)), stream=bytes(80_000))
    with pytest.raises(ReplayError, match="more than 2 MB of inputs"):
        decode_replay(encode_replay(crafted))

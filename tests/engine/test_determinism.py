from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.replays import GOLDEN_NAMES, golden
from tests.support.strategies import any_rules, mashing
from tests.support.wells import locks, press, well_of
from twinwell_engine import PRESETS, Action, Garbage, GarbageRose, Well

seeds = st.integers(0, 2**32)


def play(well, inputs):
    return [event for frame, entry in inputs for event in well.advance(frame, entry)]


def state(well):
    return well.checksum(), well.stack.kinds, well.queue.upcoming, well.ended


@given(any_rules, seeds)
def test_any_cutting_of_frames_gives_the_same_events_and_state(rules, seed):
    whole, cut, chance = Well(rules, seed), Well(rules, seed), Random(seed)
    for frame, entry in mashing(seed):
        events = []
        while cut.frame < frame and not cut.ended:
            events += cut.advance(min(frame, cut.frame + chance.choice([1, 1, 2, 13])))
        assert events + cut.advance(frame, entry) == whole.advance(frame, entry)
        assert state(cut) == state(whole)


@given(any_rules, seeds, st.integers(0, 100))
def test_a_copy_plays_on_identically_and_shares_nothing(rules, seed, at):
    inputs, well = list(mashing(seed)), Well(rules, seed)
    play(well, [(0, None), *inputs[:at]])
    twin = well.copy()
    assert play(well, inputs[at:]) == play(twin, inputs[at:])
    assert state(twin) == state(well)


@pytest.mark.parametrize("name", GOLDEN_NAMES)
def test_a_real_duel_is_the_same_when_cut_up_and_copied_all_the_way(name):
    replay, chance = golden(name), Random(1)
    for whole, cut in zip(replay.tracks(), replay.tracks(), strict=True):
        events, frame = [], 0
        while frame < replay.frames:
            frame += chance.choice([1, 5, 23])
            twin = cut.copy()
            events += twin.play_to(frame)
            cut.play_to(frame + 20)  # which must not disturb the twin
            cut = twin
        assert events == whole.play_to(replay.frames)
        assert state(cut.well) == state(whole.well)


@given(st.sampled_from(list(PRESETS.values())), seeds)
def test_receiving_garbage_never_changes_the_order_of_pieces(preset, seed):
    rules = preset.changed({"losing": "never", "hard_drop": True, "garbage_delay": 0})
    drops = [(10 * n, Action.HARD_DROP) for n in range(60)]
    garbage = [(10 * n, Garbage(n + 1, 1, 1 + n % 3, (seed + n) % 10)) for n in range(60)]
    calm = play(Well(rules, seed), drops)
    buried = play(Well(rules, seed), sorted(garbage + drops, key=lambda entry: entry[0]))
    assert any(isinstance(event, GarbageRose) for event in buried)
    orders = [[lock.piece.kind for lock in locks(events)][:50] for events in (calm, buried)]
    assert orders[0] == orders[1]


@given(any_rules, seeds)
def test_nothing_changes_before_the_frame_that_the_well_names(rules, seed):
    well = Well(rules, seed)
    for frame, entry in mashing(seed, 40):
        well.advance(frame, entry)
        twin = well.copy()
        assert twin.advance(max(well.frame, well.next_change() - 1)) == []
        assert (twin.piece, twin.stack.rows) == (well.piece, well.stack.rows)


def test_the_checksum_tells_apart_wells_that_differ_in_one_thing():
    wells = [well_of(pieces="TT") for _ in range(7)] + [well_of("X.........", "TT")]
    for well, keys in zip(wells, ["L", "T", "H", "LR"], strict=False):
        press(well, keys)
    wells[4].advance(1)
    wells[5].advance(0, Garbage(1, 1, 1, 0))
    assert len({well.checksum() for well in wells}) == len(wells)

from collections import Counter

import pytest

from tests.support.wells import locks, press, well_of
from twinwell_client.bot.pilot import Pilot
from twinwell_client.bot.view import Placement
from twinwell_engine import Action, Garbage, Skip, Spin

SLOT = """
    XX........
    X...XXXXXX
    XX.XXXXXXX
"""
DOUBLE = Placement("T", ((1, 1), (2, 0), (2, 1), (3, 1)), Spin.FULL)
LEFT_CORNER = Placement("O", ((0, 0), (0, 1), (1, 0), (1, 1)))
RIGHT_CORNER = Placement("O", ((8, 0), (8, 1), (9, 0), (9, 1)))


def told(well, *choices, pieces_per_second=1):
    pilot = Pilot(pieces_per_second)
    pilot.answer(well, pilot.question(well), choices)
    return pilot


def fly(well, pilot, frames_a_tick=1):
    """The next lock, and the keys that led to it with their frames."""
    keys = []
    for _ in range(3000):
        events = []
        for action in pilot.actions(well):
            keys.append((well.frame, action))
            events += well.advance(well.frame, action)
        if found := locks(events) or locks(well.advance(well.frame + frames_a_tick)):
            return found[0], keys
    raise AssertionError("the piece never locked")


def outcome(lock):
    return Placement(lock.piece.kind, lock.piece.cells, lock.clear.spin)


def test_a_piece_moves_one_key_a_frame_and_locks_when_it_is_due():
    well = well_of("", "O")
    lock, keys = fly(well, told(well, LEFT_CORNER, pieces_per_second=2))
    assert (outcome(lock), lock.frame) == (LEFT_CORNER, 30)
    assert [action for _, action in keys] == [*[Action.LEFT] * 4, Action.HARD_DROP]
    assert len({frame for frame, _ in keys}) == 5


def test_the_soft_drop_before_a_spin_can_be_watched():
    well = well_of(SLOT, "T")
    lock, keys = fly(well, told(well, DOUBLE, pieces_per_second=2.5))
    assert outcome(lock) == DOUBLE
    assert max(Counter(frame for frame, _ in keys).values()) <= 2


@pytest.mark.parametrize(
    "options",
    ["hard_drop=false", "locking=fall", "lock_frames=1", "lock_resets=1", "gravity=marathon"],
)
@pytest.mark.parametrize("speed", [0.5, 20])
def test_a_held_piece_is_spun_in_whatever_the_timing_rules(options, speed):
    well = well_of(SLOT, "OT", f"modern,{options}")
    well.lines = 190
    lock, _ = fly(well, told(well, DOUBLE, pieces_per_second=speed))
    assert outcome(lock) == DOUBLE


def test_it_hurries_over_a_tower_that_gravity_would_put_in_its_way():
    well = well_of(["..X......."] * 17, "O", "modern,gravity=marathon")
    well.lines = 100
    lock, _ = fly(well, told(well, LEFT_CORNER, pieces_per_second=0.5))
    assert outcome(lock) == LEFT_CORNER


@pytest.mark.parametrize(("choices", "asks_again"), [([RIGHT_CORNER], False), ([], True)])
def test_a_choice_lost_while_thinking_gives_way_to_the_next_or_a_new_question(choices, asks_again):
    well = well_of(["..X......."] * 17, "O", "modern,gravity=marathon")
    well.lines = 100
    pilot = Pilot(1)
    view = pilot.question(well)
    well.advance(30)
    pilot.answer(well, view, [LEFT_CORNER, *choices])
    again = pilot.question(well)
    assert (again is not None) == asks_again
    if again:
        assert LEFT_CORNER not in again.placements()
        pilot.answer(well, again, [RIGHT_CORNER])
    assert outcome(fly(well, pilot)[0]) == RIGHT_CORNER


def test_an_answer_that_comes_after_a_lock_and_garbage_is_not_played():
    well = well_of("", "OO")
    pilot = Pilot(1)
    view = pilot.question(well)
    well.advance(0, Garbage(1, 1, 2, 0))
    well.advance(30)
    press(well, "!")
    pilot.answer(well, view, [LEFT_CORNER])
    well.advance(200)
    assert list(pilot.actions(well)) == []
    assert pilot.question(well).rows[0] == ".GGGGGGGGG"


def test_skipped_frames_and_late_ticks_do_not_spoil_a_spin():
    well = well_of(SLOT, "T", "modern,gravity=marathon")
    well.lines = 50
    pilot = told(well, DOUBLE)
    well.advance(0, Skip(25))
    assert outcome(fly(well, pilot, frames_a_tick=7)[0]) == DOUBLE


def test_with_nothing_to_head_for_it_drops_the_piece_where_it_is():
    well = well_of("", "O")
    _, keys = fly(well, told(well))
    assert keys == [(60, Action.HARD_DROP)]

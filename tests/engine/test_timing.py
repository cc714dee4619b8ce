"""Each preset's timing, in frames."""

import pytest

from tests.support.scenes import scene
from tests.support.wells import KEYS, drawn, locks, press, well_of
from twinwell_engine import FPS, Action, Ended, Ending, Forfeit, IllegalInputError, Skip


def frames_of(well, look, until):
    """The frames at which `look(well)` changes."""
    frames = []
    for frame in range(well.frame + 1, until + 1):
        before = look(well)
        well.advance(frame)
        if look(well) != before:
            frames.append(frame)
    return frames


def falls(well, frames):
    start = well.frame
    return [frame - start for frame in frames_of(well, lambda w: w.piece.y, start + frames)]


def lock_frame(well, *timed_keys):
    events = [e for frame, key in timed_keys for e in well.advance(frame, KEYS[key])]
    return locks(events + well.advance(well.frame + 2000))[0].frame


def on_the_floor(rules="modern"):
    return scene("....o..... ...ooo....", "TN", rules)


@pytest.mark.parametrize(
    ("rules", "lines", "expected"),
    [
        ("modern", 0, [50, 100, 150]),
        ("league", 0, [50, 100, 150]),
        ("retro", 0, [30, 60, 90]),
        ("retro", 8, [30, 60, 90]),
        ("retro", 9, [29, 58, 87, 116, 144]),  # 480 ms is 28.8 frames
        ("retro", 19, [28, 56, 83]),
        ("retro", 900, [2, 3, 4, 5, 6, 8]),
        ("classic", 0, [48, 96, 144]),
        ("classic", 1, [42, 84, 126]),
        ("classic", 6, [39, 78, 117]),
        ("classic", 900, [6, 12, 18]),
        ("gravity=marathon", 9, [60, 120]),
        ("gravity=marathon", 10, [48, 96, 143]),
        ("gravity=marathon", 90, [4, 8, 12, 16, 20, 24, 27]),
    ],
)
def test_pieces_fall_on_these_frames(rules, lines, expected):
    well = well_of(pieces="T", rules=rules)
    well.lines = lines
    assert falls(well, expected[-1]) == expected


@pytest.mark.parametrize(
    ("rules", "second", "rows"),
    [
        ("modern", 60, 1),
        ("modern", 72, 3),
        ("modern", 152, 15),
        ("league", 120, 1),
        ("league", 200, 18),
        ("gravity=steady", 1000, 1),
    ],
)
def test_versus_gravity_rises_to_so_many_rows_a_second(rules, second, rows):
    well = well_of(pieces="T", rules=rules)
    well.advance(0, Skip(second * FPS))
    assert len(falls(well, FPS)) == rows


def test_the_top_marathon_level_lands_a_piece_in_one_frame():
    well = well_of(pieces="T", rules="gravity=marathon")
    well.lines = 1000
    well.advance(1)
    assert well.piece.y == 0


@pytest.mark.parametrize(
    ("rules", "frame"),
    [
        ("modern", 19 * 50 + 30),
        ("league", 21 * 50 + 30),
        ("league,spawn=low", 19 * 50 + 30),
        ("retro", 19 * 30),  # 18 falls, and the step that finds no room
        ("classic", 18 * 48),  # the moment it rests
    ],
)
def test_an_untouched_piece_locks_on_this_frame(rules, frame):
    assert lock_frame(well_of(pieces="T", rules=rules)) == frame


def test_a_soft_drop_waits_for_the_lock_delay_and_a_hard_drop_does_not():
    assert lock_frame(well_of(), (10, "_")) == 40
    assert lock_frame(well_of(rules="lock_frames=7"), (10, "_")) == 17
    assert lock_frame(well_of(), (10, "!")) == 10


@pytest.mark.parametrize("key", "LR<>A")
def test_a_move_restarts_the_lock_delay(key):
    assert lock_frame(on_the_floor(), (29, key)) == 59


def test_a_refused_move_does_not_restart_the_lock_delay():
    assert lock_frame(on_the_floor(), (0, "<"), (20, "L"), (25, "D")) == 30


def wiggles(count, first=1):
    return [(10 * n, "LR"[n % 2]) for n in range(first, first + count)]


def test_fifteen_moves_restart_the_delay_and_the_next_locks_at_once():
    assert lock_frame(on_the_floor(), *wiggles(15)) == 150 + 30
    assert lock_frame(on_the_floor(), *wiggles(16)) == 160
    assert lock_frame(on_the_floor("lock_resets=2"), *wiggles(3)) == 30


def test_a_new_lowest_row_refills_the_resets():
    well = scene("..oo...... ..oo...... XXXX......", "ON")
    off_the_ledge = [(145, ">"), (145, "D")]
    assert lock_frame(well, *wiggles(14), *off_the_ledge, *wiggles(15, first=16)) == 300 + 30


def test_turning_for_ever_cannot_stall_a_piece():
    assert lock_frame(on_the_floor(), *((10 * n, "T") for n in range(1, 100))) <= 200


def test_a_retro_piece_can_slide_until_the_next_fall_step():
    well = scene("....oo.... ....oo....", "ON", "retro")
    assert well.advance(5, Action.DOWN) + well.advance(29, Action.LEFT) == []
    assert len(locks(well.advance(30))) == 1
    assert drawn(well) == ["...XX....."] * 2


def test_a_classic_piece_locks_as_it_slides_onto_a_block():
    well = scene("....oo.... ....oo.... ..X.......", "ON", "classic")
    [lock] = locks(press(well, "<"))
    assert lock.piece.cells[0] == (2, 1)


TWO_ROWS = "XXXXXXXXoo XXXXXXXXoo"


def test_modern_has_no_delay_after_a_clear():
    well = scene(TWO_ROWS, "ON")
    press(well, "!")
    assert well.piece is not None
    assert drawn(well) == []


def test_retro_shows_full_rows_for_half_a_second_then_takes_one_every_half_second():
    well = scene("X......... " + TWO_ROWS, "ON", "retro")
    changes = frames_of(well, lambda w: (drawn(w), w.piece is None), 149)
    assert changes == [30, 60, 90, 120]  # the lock, each row, the next piece
    assert (drawn(well), well.lines) == (["X........."], 2)


def test_retro_takes_the_lowest_full_row_first():
    well = scene("XXXXXXXXXo X........o XXXXXXXXXo .........o", "IE", "retro")
    well.advance(60)
    assert drawn(well) == ["XXXXXXXXXX", "X........X", ".........X"]


def test_classic_clears_at_once_and_pauses_six_frames():
    well = scene("........oo XXXXXXXXoo XXXXXXXX..", "ON", "classic")
    press(well, "D")
    assert (drawn(well), well.piece) == ([], None)
    assert frames_of(well, lambda w: w.piece is None, 20) == [6]


def test_a_skip_moves_the_frame_but_not_the_piece_or_its_lock_delay():
    falling, resting = well_of(), on_the_floor()
    for well in (falling, resting):
        well.advance(20, Skip(600))
    assert falling.frame == 620
    assert falls(falling, 30) == [30]
    assert lock_frame(resting) == 630


def test_time_never_runs_backwards():
    well = well_of()
    well.advance(10)
    with pytest.raises(IllegalInputError, match="frame 9"):
        well.advance(9)
    with pytest.raises(IllegalInputError, match="skip"):
        well.advance(10, Skip(0))


def test_a_frame_takes_64_actions_and_no_more():
    well = well_of()
    for frame in (0, 1):
        well.advance(frame)
        press(well, "LR" * 32)
        assert not well.accepts_action
        with pytest.raises(IllegalInputError, match="64 actions"):
            press(well, "L")


def test_after_a_burst_pieces_come_twenty_a_second():
    well = well_of(rules="losing=never")
    frames = [
        lock.frame
        for frame in range(10 * FPS)
        for _ in range(30)
        for lock in locks(well.advance(frame, Action.HARD_DROP))
    ]
    assert frames == [0] * 21 + list(range(3, 10 * FPS, 3))


def test_idling_saves_up_no_more_than_one_burst():
    well = well_of(rules="losing=never")
    well.advance(0, Skip(6000))
    assert len(locks(press(well, "!" * 60))) == 21


def test_a_forfeit_ends_the_well():
    assert well_of().advance(5, Forfeit()) == [Ended(5, Ending.FORFEITED)]

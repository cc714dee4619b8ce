from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.scenes import pictured, scene
from tests.support.wells import drawn, locks, press, put, well_of
from twinwell_engine import PRESETS, Ended, Ending, Held, Rules, Stack, Well
from twinwell_engine.randomizer import Generator, PieceQueue

seeds = st.integers(0, 2**53)


def dealt(seed, randomizer, count):
    queue = PieceQueue(seed, randomizer)
    return "".join(queue.take() for _ in range(count))


def test_the_generator_is_the_minimal_standard_one():
    generator = Generator(1)
    for _ in range(10_000):
        generator.below(7)
    assert generator.state == 1043618065  # the check value that Park and Miller published


@given(seeds)
def test_every_seven_pieces_of_the_bag_are_all_different(seed):
    pieces = dealt(seed, "bag", 70)
    assert {"".join(sorted(pieces[n : n + 7])) for n in range(0, 70, 7)} == {"IJLOSTZ"}


@pytest.mark.parametrize("seed", [0, 2**31 - 1, 12345])
def test_the_bag_puts_every_piece_in_every_position(seed):
    positions = Counter((n % 7, kind) for n, kind in enumerate(dealt(seed, "bag", 4900)))
    assert len(positions) == 49
    assert all(60 < count < 140 for count in positions.values())


def test_uniform_pieces_are_even_and_can_repeat():
    pieces = dealt(99, "uniform", 7000)
    assert all(880 < pieces.count(kind) < 1120 for kind in "IJLOSTZ")
    assert "TTT" in pieces


@pytest.mark.parametrize(("preset", "count"), [("modern", 5), ("retro", 0), ("classic", 1)])
def test_previews_are_the_pieces_that_come(preset, count):
    assert Well(PRESETS[preset], 7).previews == dealt(7, PRESETS[preset].randomizer, 6)[1:][:count]


def test_a_piece_spawns_a_row_down_if_that_is_free():
    assert well_of(pieces="T").piece.cells == ((3, 19), (4, 19), (4, 20), (5, 19))
    assert well_of(["....X....."] * 20, "T").piece.cells == ((3, 20), (4, 20), (4, 21), (5, 20))


def test_shifts_stop_at_walls_and_blocks():
    well = scene(".X..oo.... .X..oo....", "ON")
    press(well, "<L")
    assert pictured(well) == [".Xoo......"] * 2
    press(well, "R")
    assert pictured(well) == [".X.oo....."] * 2
    press(well, ">R")
    assert pictured(well) == [".X......oo"] * 2


def test_cleared_rows_go_and_those_above_come_down():
    well = well_of("XXXXXXXXX. X.X.X.X.X. XXXXXXXXX.", "I")
    [lock] = locks(press(well, "T>!"))
    assert (lock.rows, well.lines) == ((0, 2), 2)
    assert drawn(well) == [".........X", "X.X.X.X.XX"]


def test_the_first_hold_takes_the_next_piece_and_later_ones_swap():
    well = well_of(pieces="TIOS")
    assert press(well, "H") == [Held(0)]
    assert (well.held, well.piece.kind) == ("T", "I")
    press(well, "!H")
    assert (well.held, well.piece.kind, well.previews[0]) == ("O", "T", "S")


def test_hold_works_once_a_piece():
    well = well_of(pieces="TI")
    assert press(well, "HH") == [Held(0)]
    assert well.piece.kind == "I"


def test_a_held_piece_comes_back_as_it_spawned():
    well = well_of(pieces="TIO")
    spawned = well.piece
    press(well, "T<DDH!H")
    assert well.piece == spawned


@pytest.mark.parametrize("preset", ["retro", "classic"])
def test_the_old_games_have_no_hold_or_drops_unless_an_option_adds_them(preset):
    well = Well(PRESETS[preset], 1)
    spawned = well.piece
    assert (press(well, "H!_"), well.piece) == ([], spawned)
    well = Well(Rules.parse(f"{preset},hold=on,hard_drop=on"), 1)
    assert len(locks(press(well, "H!"))) == 1
    assert well.held == spawned.kind


def test_a_well_ends_when_the_new_piece_does_not_fit():
    well = well_of(["....X....."] * 19, "OT")
    assert press(well, "!")[-1] == Ended(0, Ending.TOPPED_OUT)
    assert well.piece is None


def test_a_piece_from_hold_can_top_out():
    well = well_of(["......X..."] * 21, "TI")
    assert press(well, "H")[-1] == Ended(0, Ending.TOPPED_OUT)


def test_locking_above_the_visible_rows_is_no_loss():
    well = well_of(["XX........"] * 19, "OT")
    press(well, "<!")
    assert (well.stack.top, well.ended) == (21, None)


def test_classic_ends_when_the_spawning_cell_is_filled():
    well = well_of([".....X...."] * 17, "I", "classic")
    assert well.ended == Ended(0, Ending.TOPPED_OUT)


def test_a_well_that_has_ended_ignores_time_and_keys():
    well = well_of(["....X....."] * 19, "OT")
    press(well, "!")
    assert (well.advance(500), press(well, "L!"), well.frame) == ([], [], 0)


def test_with_no_losing_a_full_well_is_emptied():
    well = well_of(["....X....."] * 19, "OT", "losing=never")
    press(well, "!")
    assert (well.ended, drawn(well), well.piece.kind) == (None, [], "T")


def test_a_goal_of_lines_ends_the_game_on_the_clear_that_reaches_it():
    well = well_of(["XXXXXX...."] * 2, "II", "goal_lines=2")
    press(well, ">!")
    assert well.ended is None
    assert press(well, ">!")[-1] == Ended(0, Ending.FINISHED)


def test_a_goal_of_seconds_ends_the_game_on_that_very_frame():
    assert Well(Rules(goal_seconds=2), 1).advance(1000) == [Ended(120, Ending.FINISHED)]


@given(seeds)
def test_rows_to_dig_have_one_hole_each_never_above_the_last(seed):
    rows = drawn(Well(Rules(dig_rows=10), seed))
    assert [row.count(".") for row in rows] == [1] * 10
    assert all(rows[y] != rows[y + 1] for y in range(9))


def test_digging_ends_when_the_last_garbage_goes():
    well = well_of("GGGGGG.... GGGGGG....", "II", "dig_rows=2")
    press(well, ">!")
    assert well.ended is None
    assert press(well, ">!")[-1] == Ended(0, Ending.FINISHED)


def test_more_rows_to_dig_come_up_one_for_each_cleared_until_none_are_left():
    well = well_of("GGGGGG.... GGGGGG....", "IIII", "dig_rows=2,dig_more=1")
    twin, heights = well.copy(), []
    for _ in range(2):
        press(well, ">!")
        heights.append(well.stack.top)
    press(twin, ">!")
    assert (heights, twin.stack.top, well.ended) == ([2, 1], 2, None)


def rows_of(piece):
    return sorted({y for _, y in piece.cells})


@pytest.mark.parametrize(
    ("rules", "height", "rows"),
    [("league", 0, [21, 22]), ("league", 21, [21, 22]), ("league", 22, None), ("modern", 21, None)],
)
def test_a_high_spawn_is_a_row_higher_and_does_not_drop(rules, height, rows):
    well = well_of(["....X....."] * height, "T", rules)
    assert (well.piece and rows_of(well.piece)) == rows
    assert bool(well.ended) == (rows is None)


def about_to_clear(height, rules):
    """A tower in the middle, and an I that stands ready to clear the lowest row."""
    well = well_of(pieces="ITS", rules=rules)
    well.stack = Stack(40, ["XXXXXXXXX."] + ["....X....."] * (height - 1))
    put(well, "I", 1, [(9, y) for y in range(4)])
    return well


@pytest.mark.parametrize(
    ("rules", "height", "rows"),
    [
        ("league", 22, [21, 22]),
        ("league", 26, [25, 26]),
        ("league", 39, [38, 39]),
        ("league", 40, None),
        ("league,clutch=false", 26, None),
        ("clutch=true", 26, [25, 26]),
    ],
)
def test_a_clutch_lifts_the_piece_after_a_clear_until_it_fits(rules, height, rows):
    well = about_to_clear(height, rules)
    press(well, "!")
    assert (well.piece and rows_of(well.piece)) == rows
    assert bool(well.ended) == (rows is None)


def test_a_clutch_lifts_the_piece_from_hold_too_but_not_the_one_after():
    well = about_to_clear(26, "league")
    press(well, "!H")
    assert (well.piece.kind, rows_of(well.piece)) == ("S", [25, 26])
    press(well, "<!")
    assert well.ended == Ended(0, Ending.TOPPED_OUT)

import itertools

import pytest

from tests.support.scenes import pictured, scene
from tests.support.wells import locks, press, well_of
from twinwell_engine import Spin, Turned
from twinwell_engine.kicks import offsets
from twinwell_engine.pieces import KINDS

QUARTER_TURNS = list(itertools.product(range(4), (1, 3)))

# SRS can also be stated as five points for each orientation: a kick is the difference of two.
POINTS = {
    "T": [
        [(0, 0)] * 5,
        [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
        [(0, 0)] * 5,
        [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
    ],
    "I": [
        [(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
        [(0, 0), (1, 0), (1, 0), (1, 1), (1, -2)],
        [(0, 0), (2, 0), (-1, 0), (2, -1), (-1, -1)],
        [(0, 0), (0, 0), (0, 0), (0, -2), (0, 1)],
    ],
}


def kicks(rotation, kind, start, quarters):
    return list(offsets(rotation, kind, start, quarters)[1])


def mirrored(cells):
    return [(-x, y) for x, y in cells]


@pytest.mark.parametrize(("rotation", "kind"), [("srs", "T"), ("srs", "I"), ("srs+", "T")])
def test_kicks_are_the_differences_of_the_srs_points(rotation, kind):
    for start, quarters in QUARTER_TURNS:
        pairs = zip(POINTS[kind][start], POINTS[kind][(start + quarters) % 4], strict=True)
        assert kicks(rotation, kind, start, quarters) == [
            (a - c, b - d) for (a, b), (c, d) in pairs
        ]


def test_srs_plus_reorders_the_kicks_of_i_so_that_left_and_right_mirror():
    for start, order in enumerate(["02134", "01234", "01234", "01234"]):
        srs = kicks("srs", "I", start, 1)
        assert kicks("srs+", "I", start, 1) == [srs[int(index)] for index in order]
        assert kicks("srs+", "I", -start % 4, 3) == mirrored(kicks("srs+", "I", start, 1))


@pytest.mark.parametrize(
    ("kind", "flat", "upright"),
    [
        (
            "T",
            [(0, 0), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)],
            [(0, 0), (1, 0), (1, 2), (1, 1), (0, 2), (0, 1)],
        ),
        ("I", [(0, 0), (0, 1)], [(0, 0), (1, 0)]),
    ],
)
def test_half_turns_kick_the_opposite_way_when_they_turn_back(kind, flat, upright):
    expected = [flat, upright, [(-x, -y) for x, y in flat], mirrored(upright)]
    assert [kicks("srs+", kind, start, 2) for start in range(4)] == expected


@pytest.mark.parametrize("rules", ["modern", "retro", "classic"])
@pytest.mark.parametrize("kind", KINDS)
def test_four_turns_in_the_open_bring_a_piece_back(rules, kind):
    well = well_of(pieces=kind, rules=rules)
    start = well.piece
    assert press(well, "TTTT") == [Turned(0)] * 4
    assert well.piece == start


def test_a_turn_against_the_wall_kicks_the_piece_out():
    well = scene("o......... oo........ o.........", "TE")
    press(well, "Z")
    assert pictured(well) == [".o........", "ooo.......", ".........."]


def test_a_turn_on_the_floor_kicks_the_piece_up():
    well = scene("...oooo...", "IN")
    press(well, "T")
    assert pictured(well) == ["......o..."] * 4


def test_a_turn_that_fits_nowhere_changes_nothing():
    shaft = ["XXXX.XXXXX"] * 3 + ["XXXXoXXXXX"] * 4
    well = scene(" ".join(shaft), "IE")
    assert press(well, "TZA") == [Turned(0)]  # only the half turn, onto the same cells
    assert pictured(well) == shaft


def test_plain_srs_has_no_half_turn():
    well = well_of(pieces="T", rules="rotation=srs")
    assert press(well, "A") == []
    assert well.piece.shape.orientation == 0


@pytest.mark.parametrize(
    ("rules", "wobbles"), [("modern", False), ("retro", True), ("classic", True)]
)
def test_only_the_old_square_wobbles(rules, wobbles):
    well = well_of(pieces="O", rules=rules)
    before = well.piece.cells
    press(well, "T")
    assert (well.piece.cells != before) == wobbles


@pytest.mark.parametrize("key", "TZA")
def test_every_turn_key_turns_retro_counter_clockwise_and_classic_clockwise(key):
    retro = scene("....ooo... .....o.... ..........", "TN", "retro")
    classic = scene(".....o.... ....ooo... ..........", "TN", "classic")
    press(retro, key)
    press(classic, key)
    assert pictured(retro)[:3] == [".....o....", ".....oo...", ".....o...."]
    assert pictured(classic)[:3] == ["....o.....", "....oo....", "....o....."]


def test_the_old_games_do_not_kick():
    well = scene("o......... o......... o......... o......... ..........", "IN", "classic")
    assert press(well, "T") == []


DOUBLE = """
    XXXXo.....
    XXX.ooXXXX
    XXXXoXXXXX
"""
MINI = """
    .o........
    ooo.......
    .XXXXXXXXX
"""
TRIPLE = """
    XXo.......
    Xooo......
    X.XXXXXXXX
    X..XXXXXXX
    X.XXXXXXXX
"""
LAST_KICK_WITH_AN_OPEN_FRONT = """
    XXo.......
    Xooo......
    X.XXXXXXXX
    X..XXXXXXX
    X..XXXXXXX
"""
TUCKED_S = """
    XXXoXXXXXX
    XXXoo.XXXX
    XXX.oXXXXX
"""


@pytest.mark.parametrize(
    ("picture", "piece", "keys", "rules", "spin", "lines"),
    [
        (DOUBLE, "TE", "T!", "modern", Spin.FULL, 2),
        (DOUBLE, "TE", "!", "modern", Spin.NONE, 1),
        (DOUBLE, "TE", "TLR!", "modern", Spin.FULL, 2),  # refused shifts cancel nothing
        (DOUBLE, "TE", "T!", "spins=none", Spin.NONE, 2),
        (MINI, "TN", "T!", "modern", Spin.MINI, 1),
        ("........o. .......ooo XXXXXXXXX.", "TN", "Z!", "modern", Spin.MINI, 1),
        (TRIPLE, "TN", "T!", "modern", Spin.FULL, 3),
        (LAST_KICK_WITH_AN_OPEN_FRONT, "TN", "T!", "modern", Spin.FULL, 2),
        (TUCKED_S, "SW", "Z!", "modern", Spin.NONE, 1),
        (TUCKED_S, "SW", "Z!", "league", Spin.MINI, 1),
        ("....oo.... ...oo.....", "SN", "A!", "league", Spin.NONE, 0),
        ("....o..... ...ooo.... ...X.X....", "TN", "T!", "modern", Spin.NONE, 0),
    ],
)
def test_a_spin_is_judged_by_the_last_move_and_the_corners(
    picture, piece, keys, rules, spin, lines
):
    [lock] = locks(press(scene(picture, piece, rules), keys))
    assert (lock.clear.spin, lock.clear.lines) == (spin, lines)


def test_a_fall_after_the_turn_cancels_the_spin():
    well = scene("...o...... ..ooo..... .......... ..X....... ..X....... XXX.XXXXXX", "TN")
    [lock] = locks(press(well, "T!"))
    assert (lock.clear.spin, lock.clear.lines) == (Spin.NONE, 1)


def test_a_shift_after_the_turn_cancels_the_spin():
    well = scene("X..o...... ...oo..... X.Xo......", "TE")
    press(well, "ZLL")
    assert pictured(well) == ["Xo........", "ooo.......", "X.X......."]
    assert well.falling.spin is Spin.NONE

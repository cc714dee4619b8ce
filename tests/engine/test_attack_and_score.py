import pytest

from tests.support.scenes import scene
from tests.support.wells import drawn, locks, press, well_of
from twinwell_engine import FPS, Attacked, Garbage, Handicap, Rules, Skip, Spin, Stats, Well
from twinwell_engine.attack import Chain, Clear, attacks
from twinwell_engine.events import Locked
from twinwell_engine.score import points

NOTHING, SINGLE, DOUBLE, TRIPLE, QUAD = (Clear(lines) for lines in range(5))
SPIN_DOUBLE, MINI_SINGLE = Clear(2, Spin.FULL), Clear(1, Spin.MINI)
PERFECT_DOUBLE = Clear(2, perfect=True)
QUADS = ["XXXXXXXXX."] * 13


def sent(table, *clears, factor=1000):
    """The separate attacks of each clear in a run."""
    chain, made = Chain(), []
    for clear in clears:
        chain, lines = attacks(table, chain, clear, factor)
        made.append(lines)
    return made


def totals(table, *clears):
    return [sum(lines) for lines in sent(table, *clears)]


def apart(*clears):
    """With a piece in between, so that there is no combo."""
    return [each for clear in clears for each in (clear, NOTHING)]


@pytest.mark.parametrize("table", ["guideline", "multiplier", "surge", "lines"])
def test_a_lone_clear_sends_the_same_in_every_table(table):
    expected = {Spin.NONE: [0, 0, 1, 2, 4], Spin.MINI: [0, 0, 1, 2, 4], Spin.FULL: [0, 2, 4, 6]}
    for spin, row in expected.items():
        assert [totals(table, Clear(lines, spin))[0] for lines in range(len(row))] == row


def test_a_guideline_combo_climbs_to_five_and_ends_with_a_lock_that_clears_nothing():
    run = [*[SINGLE] * 14, NOTHING, SINGLE]
    assert totals("guideline", *run) == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 0, 0]


def test_back_to_back_adds_one_until_an_easy_clear():
    run = apart(QUAD, SPIN_DOUBLE, MINI_SINGLE, Clear(0, Spin.FULL), QUAD, TRIPLE, QUAD)
    assert totals("guideline", *run)[::2] == [4, 5, 1, 0, 5, 2, 4]


def test_a_perfect_clear_is_ten_in_all_or_an_attack_of_its_own():
    assert sent("guideline", QUAD, QUAD, Clear(4, perfect=True))[-1] == [10]
    assert sent("multiplier", PERFECT_DOUBLE) == [[1, 10]]
    assert sent("surge", PERFECT_DOUBLE) == [[1, 5]]
    assert sent("lines", PERFECT_DOUBLE) == [[1]]


def test_the_lines_table_has_no_bonuses():
    assert totals("lines", QUAD, QUAD, QUAD, SINGLE) == [4, 4, 4, 0]


@pytest.mark.parametrize("table", ["multiplier", "surge"])
def test_a_multiplied_combo_adds_a_quarter_a_step(table):
    assert totals(table, *[TRIPLE] * 7) == [2, 2, 3, 3, 4, 4, 5]
    assert totals(table, *[SINGLE] * 17) == [0] * 2 + [1] * 4 + [2] * 10 + [3]


def test_the_multipliers_back_to_back_bonus_grows_with_the_chain():
    bonuses = [lines - 4 for lines in totals("multiplier", *apart(*[QUAD] * 25))[::2]]
    assert bonuses == [0] + [1] * 2 + [2] * 5 + [3] * 16 + [4]


def test_the_multipliers_fractions_last_until_the_final_rounding():
    assert totals("multiplier", QUAD, QUAD, QUAD, QUAD) == [4, 6, 8, 11]


@pytest.mark.parametrize(
    ("quads", "released"), [(4, []), (5, [1, 1, 2]), (6, [2, 2, 1]), (10, [3, 3, 3])]
)
def test_a_charged_surge_is_released_in_three_when_the_chain_breaks(quads, released):
    run = sent("surge", *apart(*[QUAD] * quads), SINGLE)
    assert (run[-3], run[-1]) == ([5], released)


def test_under_surge_a_perfect_clear_keeps_the_chain():
    assert sent("surge", *apart(QUAD, PERFECT_DOUBLE), QUAD)[::2] == [[4], [2, 5], [5]]


def test_under_surge_a_difficult_clear_of_garbage_sends_one_more():
    for rules, lines in (("league", 5), ("modern", 4)):
        well = well_of(["XXXXXXXXX."] * 4 + ["GGGGGGGGG."], "I", rules)
        assert locks(press(well, "T>!"))[0].attack == lines
    assert totals("surge", Clear(2, garbage_lines=2)) == [1]


def test_emptying_the_well_is_a_perfect_clear():
    perfect = press(scene("XXXXXXoooo", "IN"), "!")
    nearly = press(scene("X......... XXXXXXoooo", "IN"), "!")
    assert (perfect[0].attack, nearly[0].attack) == (10, 0)


@pytest.mark.parametrize(
    ("rules", "second", "lines"),
    [
        ("modern", 211, 4),
        ("modern", 212, 5),
        ("modern", 305, 8),
        ("league", 305, 8),
        ("margin_seconds=10", 135, 8),
        ("margin_seconds=0", 1000, 4),
    ],
)
def test_attacks_grow_late_in_a_round(rules, second, lines):
    well = well_of(QUADS, "I", rules)
    well.advance(0, Skip(second * FPS))
    assert press(well, "T>!")[-1] == Attacked(second * FPS, lines, 0)


def test_the_margin_multiplies_every_part_of_an_attack():
    assert sent("lines", QUAD, factor=2000) == [[8]]
    assert sent("guideline", PERFECT_DOUBLE, factor=2000) == [[20]]
    assert sent("multiplier", PERFECT_DOUBLE, factor=2000) == [[2, 20]]
    assert sent("surge", *apart(*[QUAD] * 7), SINGLE, factor=2000)[-1] == [4, 4, 4]


@pytest.mark.parametrize(("percent", "lines"), [(200, [8] * 3), (40, [1, 2, 1]), (10, [0, 0, 1])])
def test_a_handicap_scales_attacks_and_carries_the_fractions(percent, lines):
    well = well_of(QUADS, "III", "attack=lines", handicap=Handicap(percent))
    events = press(well, "T>!" * 3)
    assert [lock.attack for lock in locks(events)] == lines
    assert [e.lines for e in events if isinstance(e, Attacked)] == [n for n in lines if n]


def test_a_handicap_starts_a_well_with_garbage_and_the_same_pieces():
    plain, burdened = Well(Rules(), 5), Well(Rules(), 5, Handicap(garbage_rows=3))
    assert [row.count("X") for row in drawn(burdened)] == [9, 9, 9]
    assert burdened.previews == plain.previews


def score(clear, combo=0, back_to_back=0, level=1, scoring="guideline"):
    return points(
        scoring, Locked(0, None, (), clear, Chain(combo, back_to_back), 0, level, 0, 0, True)
    )


def test_the_guideline_score_of_each_clear():
    assert [score(Clear(n)) for n in range(5)] == [0, 100, 300, 500, 800]
    assert [score(Clear(n, Spin.MINI)) for n in range(5)] == [100, 200, 400, 800, 1600]
    assert [score(Clear(n, Spin.FULL)) for n in range(4)] == [400, 800, 1200, 1600]
    assert [score(Clear(n, perfect=True)) for n in range(1, 5)] == [800, 1200, 1800, 2000]


def test_back_to_back_combo_and_level_raise_the_score():
    assert score(QUAD, back_to_back=1) == 1200
    assert score(Clear(0, Spin.FULL), combo=-1, back_to_back=3) == 400
    assert score(Clear(4, perfect=True), back_to_back=1) == 3200
    assert score(QUAD, combo=3, back_to_back=1, level=2) == 2 * (1200 + 150)


def test_the_old_games_score_a_point_a_line():
    assert score(QUAD, combo=3, level=5, scoring="lines") == 4


def test_drops_score_one_a_soft_row_and_two_a_hard_row_at_any_level():
    well, stats = well_of(pieces="T", rules="gravity=marathon"), Stats()
    well.lines = 50
    stats.add(press(well, "DDD!"), "guideline")
    assert stats.score == 3 + 2 * 16


def test_statistics_count_attack_before_cancelling_and_garbage_that_entered():
    well, stats = well_of(["GGGGGGGGG."] * 5, "IO"), Stats()
    well.advance(0, Garbage(1, 1, 6, 0))
    stats.add(well.advance(20) + press(well, "T>!!"), "guideline")
    assert (stats.pieces, stats.lines, stats.attack, stats.received) == (2, 4, 4, 2)
    rates = stats.pieces_per_second, stats.attack_per_minute, stats.vs_score
    assert [rate(4 * FPS) for rate in rates] == [0.5, 60, 200]
    assert stats.pieces_per_second(0) == 2

import pytest

from scripts.bot_duel import Side, duel
from tests.support.wells import locks, well_of
from twinwell_client.bot.levels import LEVELS, LevelBrain
from twinwell_client.bot.search import Search, Sight
from twinwell_client.bot.view import view_of
from twinwell_client.bot.virtual_player import VirtualPlayer
from twinwell_client.bot.weights import TUNED
from twinwell_engine import FPS, PRESETS, Garbage, Handicap, Rules, Spin, Stack, Well
from twinwell_engine.attack import Chain

OPTIONS = [
    "modern,hold=false,previews=0",
    "modern,previews=0",
    "modern,rotation=one_way,hard_drop=false",
    "modern,locking=touch,clearing=row_by_row",
    "modern,lock_frames=1,lock_resets=0,attack=multiplier",
    "retro,hard_drop=true,hold=true,previews=3",
    "classic,locking=delay,losing=never",
]


def play(well, level, pieces):
    speed = LEVELS[level].pieces_per_second
    player = VirtualPlayer(well, LevelBrain(LEVELS[level], seed=1), speed)
    locked = []
    while len(locked) < pieces and not well.ended:
        locked += locks(player.play_frame())
    return player.stats, locked


@pytest.mark.parametrize("rules", [*PRESETS, *OPTIONS])
def test_a_bot_clears_lines_and_survives_under_any_rules(rules):
    well = Well(Rules.parse(rules), 7654321)
    stats, _ = play(well, 8, 70)
    assert not well.ended
    assert stats.lines >= 18


@pytest.mark.parametrize("level", [1, 5, 8])
def test_a_level_keeps_to_its_speed(level):
    well = Well(Rules(), 7654321)
    stats, _ = play(well, level, 25)
    speed = LEVELS[level].pieces_per_second
    assert stats.pieces_per_second(well.frame) == pytest.approx(speed, rel=0.03)


def test_the_top_level_sets_up_spins_and_keeps_back_to_back():
    stats, locked = play(Well(Rules(), 7654321), 10, 60)
    assert stats.attack >= 30
    assert sum(lock.clear[:2] == (2, Spin.FULL) for lock in locked) >= 3
    assert max(lock.chain.back_to_back for lock in locked) >= 3


def test_a_strong_level_digs_out_of_garbage():
    well = Well(Rules(), 7654321, Handicap(garbage_rows=12))
    stats, _ = play(well, 9, 60)
    assert stats.garbage_cleared >= 8


def test_under_pressure_it_cancels_with_the_piece_it_would_have_to_hold_for():
    well = well_of(["XXXXXXXXX."] * 12, "OISZ")
    well.advance(0, Garbage(1, 1, 8, 0))
    _, [lock] = play(well, 10, 1)
    assert (lock.clear.lines, well.garbage.lines) == (4, 4)


def test_pieces_beyond_the_previews_make_no_difference_to_what_it_is_shown():
    first, second = (well_of("", "TSZ" + rest, "modern,previews=2") for rest in ("IIII", "OOOO"))
    assert view_of(first) == view_of(second)


def test_a_slip_drops_the_piece_one_column_from_where_it_was_meant_to_go():
    view = view_of(well_of("XXX....XXX", "I"))
    careful = LEVELS[1]._replace(doubt=0, slips=0)
    meant, slipped = (LevelBrain(careful._replace(slips=n), 1)(view)[0] for n in (0, 1))
    assert meant.cells == ((3, 0), (4, 0), (5, 0), (6, 0))
    assert slipped.cells in [tuple((x + dx, 1) for x, _ in meant.cells) for dx in (-1, 1)]


def test_the_stronger_bot_wins_a_duel_from_either_seat_and_a_seed_repeats():
    outcome = duel(Side(8, 2), Side(2, 2), seed=1)
    assert outcome.winner == 0
    assert outcome.stats[1].received > 0
    assert duel(Side(8, 2), Side(2, 2), seed=1) == outcome
    assert duel(Side(2, 2), Side(8, 2), seed=1).winner == 1


def test_a_handicap_can_turn_a_duel():
    weighed_down = Side(6, handicap=Handicap(attack_percent=10, garbage_rows=12))
    assert duel(weighed_down, Side(5, handicap=Handicap(attack_percent=400)), seed=1).winner == 1


@pytest.mark.parametrize("seat", [0, 1])
def test_a_brawl_goes_to_the_greater_attack_as_on_a_server(seat):
    sides = [Side(8, 2), Side(2, 0.5)][:: -1 if seat else 1]
    outcome = duel(*sides, seed=1, rules=Rules.parse("brawl,brawl_seconds=30"))
    assert outcome.stats[seat].attack > outcome.stats[1 - seat].attack
    assert (outcome.winner, outcome.frames) == (seat, 30 * FPS)


def test_it_plays_on_from_a_stack_that_only_a_clutch_survives():
    well = well_of(pieces="TIIOSZ", rules="league")
    well.stack, well.chain = Stack(40, ["XXXXXXXXX."] * 27), Chain(combo=0)
    well.spawn("T")  # lifted; only the I from hold, and the next, can save it
    _, locked = play(well, 8, 12)
    assert [lock.clear.lines for lock in locked[:2]] == [4, 4]
    assert not well.ended


@pytest.mark.parametrize(("rules", "waiting"), [("league", 1), ("league,opener_pieces=0", 5)])
def test_the_search_cancels_as_the_rules_do(rules, waiting):
    well = well_of(["XXXXXXXXX."] * 9, "I", rules)
    well.advance(0, Garbage(1, 1, 9, 0))
    lines = Search(well.rules, TUNED, Sight()).first_moves(view_of(well))
    assert [line.waiting for line in lines if line.attack == 4] == [waiting]


def test_bots_play_a_whole_round_of_league_from_high_stacks():
    sides = [Side(level, 2, Handicap(garbage_rows=12)) for level in (8, 4)]
    outcome = duel(*sides, seed=1, rules=Rules.parse("league,garbage_messiness=30"))
    assert outcome.winner == 0
    assert all(stats.garbage_cleared for stats in outcome.stats)

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context

import pytest

from tests.support.wells import KEYS, drawn, well_of
from twinwell_client.errors import ClientError
from twinwell_client.profile import bests
from twinwell_client.solo.attacks import steady
from twinwell_client.solo.game import SoloGame
from twinwell_client.solo.modes import MODES
from twinwell_engine import Ending
from twinwell_protocol.replay import decode_replay, encode_replay, verify
from twinwell_protocol.rounds import Header, Player
from twinwell_protocol.track import Track


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "bests.json"


def game_of(mode):
    header = Header(0, 1, MODES[mode].rules().to_data(), [Player("ada")])
    return SoloGame(header.tracks()[0], 0), header


def play(game, keys, now=0.5):
    for key in keys:
        game.count_press(KEYS[key])
        game.act(KEYS[key], now)


@pytest.mark.parametrize(
    ("board", "keys", "faults"),
    [
        ("", "<!", 0),
        ("", "LLL!", 1),
        ("", "A!", 0),
        ("", "TT!", 1),
        ("", "<R!", 0),
        ("", "LRHL!", 0),  # hold starts afresh
        ("X......... .......... ..........", "LRLL_L!", 0),  # a tuck is not judged
    ],
)
def test_a_fault_is_a_piece_placed_with_more_presses_than_it_needs(board, keys, faults):
    game = SoloGame(Track(well_of(board, "TT")), 0)
    game.advance(0.5)
    play(game, keys)
    assert (game.track.stats.pieces, game.faults) == (1, faults)


@pytest.mark.parametrize("kind", "IJLOSTZ")
def test_the_keys_shown_for_a_fault_make_the_same_placement_with_none(kind):
    for turns, steps in product(("", "T", "TT", "Z"), range(10)):
        game = SoloGame(Track(well_of("", kind)), 0, gravity=False)
        play(game, "LRLR" + turns + "<" + "R" * steps + "!")
        fault = game.last_fault
        game.undo(0.5)
        play(game, [key for press in fault.fewest for key in KEYS if KEYS[key] is press] + ["!"])
        assert (game.last_lock.piece.cells, game.faults) == (fault.piece.cells, 0)


def test_garbage_that_is_undone_arrives_again_just_as_it_did():
    game = SoloGame(Track(well_of("", "O")), 0, steady(60, seed=1), gravity=False)
    wells = []
    for start in (0, 10):
        for second in range(10):
            game.advance(start + second)
        play(game, "!", start + 10)
        wells.append(drawn(game.well))
        game.undo(start + 10)
    assert wells[0] == wells[1]
    assert len(wells[0]) > 2


def test_undo_takes_back_a_hold_before_the_piece_and_a_ranked_game_has_none():
    for ranked, expected in ((False, (1, None)), (True, (1, "I"))):
        game = SoloGame(Track(well_of("", "OIT")), 0, ranked=ranked)
        play(game, "!H")
        game.undo(1)
        assert (game.track.stats.pieces, game.well.held) == expected


def test_a_pause_stops_the_clock_and_the_keys():
    game, _ = game_of("sprint")
    game.pause(1)
    play(game, "!", now=50)
    game.resume(100)
    game.advance(101)
    assert (game.well.frame, game.track.stats.pieces) == (120, 0)


def test_a_suspended_program_pauses_rather_than_letting_pieces_fall():
    game, _ = game_of("marathon")
    game.advance(600)
    assert (game.paused, game.well.frame) == (True, 0)


def test_ultra_finishes_at_two_minutes():
    game, _ = game_of("ultra")
    for second in range(125):
        play(game, "<>"[second // 30 % 2], second)  # to one side, so that the middle stays clear
    assert (game.well.ended.how, game.well.frame) == (Ending.FINISHED, 7200)


def test_zen_never_ends_and_its_replay_leaves_out_what_was_undone():
    game, header = game_of("zen")
    for second in range(1, 31):
        play(game, "!", second)
    before = drawn(game.well), game.well.piece.kind
    pieces = game.track.stats.pieces
    play(game, "<!>!", 30)
    game.undo(32)
    game.undo(32)
    assert (drawn(game.well), game.well.piece.kind, game.well.ended) == (*before, None)
    play(game, "!", 32)
    replay = decode_replay(encode_replay(game.replay(header, "zen")))
    verify(replay)
    assert replay.placings[0].pieces == pieces + 1


def test_a_best_is_replaced_only_by_a_better_one(path):
    outcomes = [
        bests.submit(path, "sprint", frames, lower_is_better=True) for frames in (50, 60, 40)
    ]
    assert [outcome[:2] for outcome in outcomes] == [(None, True), (50, False), (50, True)]
    assert bests.read_bests(path) == {"sprint": 40}


@pytest.mark.parametrize(
    "damage",
    [b"", b"{", b"\xff\xfe", b'{"version": 1, "bests": [1]}', b'{"a":' + b"[" * 9000],
    ids=range(5),
)
def test_a_damaged_bests_file_is_set_aside_each_time(path, damage):
    path.parent.mkdir(parents=True)
    for _ in range(2):
        path.write_bytes(damage)
        with pytest.raises(ClientError, match="damaged"):
            bests.read_bests(path)
        assert "damaged" in bests.submit(path, "ultra", 5, lower_is_better=False).warning
    assert [aside.read_bytes() for aside in path.parent.glob("*.damaged-*")] == [damage] * 2
    assert bests.read_bests(path) == {"ultra": 5}


def test_a_bests_file_from_a_newer_version_is_left_alone(path):
    path.parent.mkdir(parents=True)
    path.write_text(text := json.dumps({"version": 2, "other": []}))
    assert "newer" in bests.submit(path, "ultra", 5, lower_is_better=False).warning
    assert path.read_text() == text


def test_clients_that_save_at_once_lose_nothing(path):
    modes = [f"mode {number}" for number in range(60)]
    with ProcessPoolExecutor(4, get_context("spawn")) as pool:
        list(pool.map(partial(bests.submit, path, value=1, lower_is_better=True), modes))
    assert set(bests.read_bests(path)) == set(modes)

"""Held keys, in virtual time."""

from dataclasses import replace

import pytest

from tests.support.wells import press, well_of
from twinwell_client.cells.keys import Key, Phase
from twinwell_client.controls.keyboard import KeyTable
from twinwell_client.play.handling import Handling
from twinwell_client.profile.keys import PRESETS
from twinwell_client.profile.settings import Settings, from_frames
from twinwell_client.solo.game import SoloGame
from twinwell_protocol.track import Track


class Player:
    def __init__(self, rules="modern", releases=True, **settings):
        self.game = SoloGame(Track(well_of(pieces="TTTT", rules=rules)), 0)
        self.handling = Handling(replace(Settings(), **settings), lambda: self.game)
        self.ms, self.releases = 0, releases

    def key(self, name, phase=Phase.PRESS, modifiers=""):
        return self.handling.take(self.control(name, phase, modifiers), self.ms / 1000)

    def control(self, name, phase=Phase.PRESS, modifiers=""):
        key, table = Key(name, modifiers, phase=phase), KeyTable(self.handling.settings.keys)
        return table.control_of(key, held_keys=self.releases)

    def release(self, name):
        self.key(name, Phase.RELEASE)

    def wait(self, ms):
        for _ in range(ms):
            self.ms += 1
            self.game.advance(self.ms / 1000)
            self.handling.repeat(self.ms / 1000)
        return self.game.well.piece

    @property
    def pieces(self):
        return self.game.track.stats.pieces


def test_a_held_key_moves_once_waits_for_das_and_then_repeats_at_arr():
    player = Player(das_ms=100, arr_ms=30)
    player.key("left")
    assert [player.wait(ms).x for ms in (0, 99, 2, 28, 2, 500)] == [3, 3, 2, 2, 1, 1]


def test_an_arr_of_zero_goes_to_the_wall_and_costs_the_stream_one_entry():
    player = Player(das_ms=100, arr_ms=0)
    player.key("right")
    assert [player.wait(ms).x for ms in (99, 2)] == [5, 8]
    size = len(player.game.track.data)
    player.wait(500)
    assert len(player.game.track.data) == size


def test_repeat_survives_a_turn_and_carries_to_the_next_piece():
    player = Player(das_ms=100, arr_ms=0)
    player.key("left")
    player.wait(150)
    player.key("x")
    assert player.wait(0).x == 0
    player.key("space")
    assert (player.pieces, player.wait(0).x) == (1, 1)


def test_the_last_direction_wins_and_releasing_it_returns_to_the_other():
    player = Player(das_ms=100, arr_ms=10)
    player.key("left")
    assert player.wait(300).x == 1
    player.key("right")
    assert [player.wait(ms).x for ms in (50, 250)] == [2, 8]
    player.release("right")
    assert player.wait(80).x == 1


def test_releasing_the_earlier_direction_does_not_disturb_the_later():
    player = Player(das_ms=100, arr_ms=10)
    player.key("left")
    player.key("right")
    player.wait(50)
    player.release("left")
    assert [player.wait(ms).x for ms in (49, 2)] == [4, 5]


def test_a_release_or_losing_the_focus_stops_everything():
    for let_go in (
        lambda p: [p.release("left"), p.release("down")],
        lambda p: p.handling.release_all(),
    ):
        player = Player()
        player.key("left")
        player.key("down")
        let_go(player)
        assert player.wait(500)[1:] == (3, 18)


def test_a_held_hard_drop_drops_one_piece():
    player = Player()
    player.key("space")
    for _ in range(20):
        player.wait(40)
        player.key("space", Phase.REPEAT)
    assert player.pieces == 1


def test_soft_drop_falls_at_its_factor_and_at_zero_goes_to_the_floor_without_locking():
    player = Player(soft_drop_factor=6)  # 18 rows a second
    player.key("down")
    assert player.wait(510).y == 19 - 1 - 9
    player = Player(soft_drop_factor=0)
    player.key("down")
    assert (player.wait(0).y, player.pieces) == (0, 0)


def test_an_instant_soft_drop_is_only_fast_where_the_rules_have_no_hard_drop():
    player = Player("retro", soft_drop_factor=0)
    player.key("down")
    assert player.wait(110).y == 19 - 1 - 6


def test_without_releases_each_event_is_one_move():
    player = Player(releases=False)
    player.key("left")
    assert player.wait(600).x == 3
    player.key("right", modifiers="shift+")
    assert player.wait(0).x == 8


def test_the_guard_swallows_a_hard_drop_meant_for_a_piece_that_just_locked():
    for guard, pieces in ((True, 1), (False, 2)):
        player = Player(drop_guard=guard)
        player.key("v")
        player.wait(550)
        player.key("space")
        assert player.pieces == pieces
        player.wait(100)
        player.key("space")
        assert player.pieces == pieces + 1


def test_the_guard_knows_of_a_lock_that_fell_due_between_two_wakings():
    player = Player()
    player.key("v")
    player.ms = 510
    player.key("space")
    assert player.pieces == 1


def test_shift_bound_to_hold_does_not_turn_arrows_into_slides():
    player = Player(keys={**PRESETS["arrows"], "hold": ("shift",)})
    player.key("shift")
    player.key("left", modifiers="shift+")
    assert (player.game.well.held, player.wait(0).x) == ("T", 3)


def test_controls_that_are_not_moves_go_back_to_the_caller():
    assert [Player().key(name) for name in ("p", "left", "9")] == [False, True, False]
    assert [Player().control(name).name for name in "p9"] == ["pause", ""]


def test_das_cut_pauses_repeats_after_a_turn_and_after_a_new_piece():
    for key in ("x", "space", "c"):
        player = Player(das_ms=100, arr_ms=0, das_cut_ms=50)
        player.key("left")
        player.wait(150)
        player.key(key)
        before = player.wait(0).x
        assert player.wait(49).x == before > player.wait(2).x


def test_a_reversal_keeps_the_charge_only_if_told_to():
    for resets, x in ((True, 2), (False, 8)):
        player = Player(das_ms=100, arr_ms=0, direction_resets_das=resets)
        player.key("left")
        player.wait(150)
        player.key("right")
        assert player.wait(1).x == x


def test_soft_drop_first_falls_into_the_gap_that_a_slide_would_pass_over():
    for first, in_gap in ((False, False), (True, True)):
        player = Player(das_ms=50, arr_ms=0, soft_drop_factor=0, soft_drop_first=first)
        player.game = SoloGame(Track(well_of("G...GGGGGG " * 3, "T")), 0)
        player.key("right")
        player.release("right")
        player.key("down")
        player.key("left")
        assert (player.wait(60).y == 0) == in_gap


@pytest.mark.parametrize("initial", [False, True])
def test_keys_held_through_the_countdown_act_once_as_the_piece_appears(initial):
    player = Player(initial_turn=(mode := "hold" if initial else "off"), initial_hold=mode)
    player.game = SoloGame(Track(well_of(pieces="JTL")), 0.5)
    for key in ("z", "x", "c"):
        player.key(key)
    player.release("z")
    player.wait(600)
    expected = well_of(pieces="JTL")
    press(expected, "HT" * initial)
    assert (player.game.well.held, player.wait(0).shape) == (expected.held, expected.piece.shape)
    player.key("space")
    assert player.wait(100).shape == player.game.well.geometry.shapes["TL"[initial]]


@pytest.mark.parametrize(("initial", "let_go"), [(True, False), (True, True), (False, False)])
def test_a_turn_held_through_an_entry_delay_acts_as_the_piece_appears(initial, let_go):
    player = Player(initial_turn="hold" if initial else "off")
    player.game = SoloGame(Track(well_of("GGG...GGGG", "TT", rules="modern,clearing=pause")), 0)
    player.key("space")
    player.key("x")
    assert player.wait(50) is None
    if let_go:
        player.release("x")
    upright = player.wait(100).shape == player.game.well.geometry.shapes["T"]
    assert upright == (let_go or not initial)


@pytest.mark.parametrize("releases", [True, False])
@pytest.mark.parametrize(
    ("mode", "keys", "moves"),
    [
        ("tap", "x", "T"),
        ("tap", "xz", ""),
        ("tap", "xxc", "HTT"),
        ("hold", "xc", ""),
        ("off", "xc", ""),
    ],
)
def test_taps_in_the_countdown_are_kept_only_by_tap(mode, keys, moves, releases):
    player = Player(releases=releases, initial_turn=mode, initial_hold=mode)
    player.game = SoloGame(Track(well_of(pieces="JTL")), 0.5)
    for key in keys:
        player.key(key)
        player.release(key)
    expected = well_of(pieces="JTL")
    press(expected, moves)
    assert (player.wait(600).shape, player.game.well.held) == (expected.piece.shape, expected.held)


def test_tap_keeps_a_turn_through_an_entry_delay_but_not_one_that_was_made_and_is_still_held():
    for keys, upright in ((["space", "x"], False), (["a", "a", "space"], True)):
        player = Player(initial_turn="tap")
        player.game = SoloGame(Track(well_of("GGG...GGGG", "TT", rules="modern,clearing=pause")), 0)
        for key in keys:
            player.key(key)
        assert player.wait(50) is None
        assert (player.wait(100).shape == player.game.well.geometry.shapes["T"]) == upright


def test_tap_keeps_nothing_through_a_pause():
    player = Player(initial_turn="tap")
    shape = player.wait(100).shape
    player.game.pause(0.1)
    player.key("x")
    player.game.resume(0.1)
    assert player.wait(4000).shape == shape


def test_a_fraction_of_a_frame_counts():
    player = Player(das_ms=from_frames(9.4), arr_ms=from_frames(0.3))  # 156.67 and 5
    player.key("left")
    assert [player.wait(ms).x for ms in (156, 1, 4, 1)] == [3, 2, 2, 1]


def test_with_taps_presses_that_were_typed_ahead_all_drop():
    player = Player(releases=False)
    for _ in range(3):
        player.key("space")
    assert player.pieces == 3

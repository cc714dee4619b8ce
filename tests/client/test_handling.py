"""Held keys, in virtual time."""

from dataclasses import replace

from tests.support.wells import well_of
from twinwell_client.controls.handling import Handling
from twinwell_client.settings.bindings import PRESETS
from twinwell_client.settings.values import Settings
from twinwell_client.solo.game import SoloGame
from twinwell_client.terminal.keys import Key, Phase
from twinwell_protocol.track import Track


class Player:
    def __init__(self, rules="modern", releases=True, **settings):
        self.game = SoloGame(Track(well_of(pieces="TTTT", rules=rules)), 0)
        self.handling = Handling(replace(Settings(), **settings), lambda: self.game)
        self.game.on_events = self.handling.observe
        self.ms, self.releases = 0, releases

    def key(self, name, phase=Phase.PRESS, modifiers=""):
        key = Key(name, modifiers, phase=phase)
        return self.handling.key(key, self.ms / 1000, releases=self.releases)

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
    assert [Player().key(name) for name in ("p", "left", "9")] == ["pause", None, None]

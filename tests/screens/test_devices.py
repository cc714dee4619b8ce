"""A gamepad and a touch screen, through the screens, in virtual time."""

from dataclasses import replace

import pytest

from tests.support.evenings import ready
from tests.support.whole_client import WholeTab
from twinwell_client.browser.deck import Deck
from twinwell_client.controls import touch
from twinwell_client.controls.control import Device
from twinwell_client.controls.gamepad import Gamepad
from twinwell_client.errors import ClientError
from twinwell_client.net.driver import PATIENCE_SECONDS
from twinwell_client.profile import settings_file
from twinwell_client.profile.pad import BUTTONS
from twinwell_client.profile.settings import Settings
from twinwell_client.ui.intents import Configure
from twinwell_protocol import messages as m


@pytest.fixture
def tab(world, tmp_path):
    made = WholeTab(world, tmp_path / "tab", "club")
    made.wait_for("Room club")
    return made


class Pad:
    def __init__(self, tab):
        self.tab, self._pad = tab, Gamepad(0, tab.runtime, tab.shell.handle)
        tab.shell.use(Device.PAD)

    def hold(self, *buttons, x=0, y=0, **options):
        bits = sum(1 << list(BUTTONS).index(button) for button in buttons)
        self._pad.report(bits, x, y, self.tab.shell.context.settings, **options)
        self.tab.wait(0.02)

    def press(self, *buttons):
        for button in buttons:
            self.hold(button)
            self.hold()

    def choose(self, label):
        top = self.tab.shell.stack[-1]
        row = [item.label for item in top.items()].index(label)
        self.press(*["down"] * (row - top.cursor.index), "a")


@pytest.fixture
def pad(tab):
    return Pad(tab)


def warm_up(pad):
    pad.press("start")
    pad.choose("Warm up")
    pad.tab.wait(1)
    return pad.tab.shell.stack[-1].game


def test_a_pad_reaches_all_that_keys_do_and_the_hints_name_its_buttons(tab, pad):
    tab.wait_for("A ready", "X chat", "B lobby", "Select help", "Start menu")
    assert "Enter" not in tab.text
    pad.press("a")
    tab.wait_for("● ready")
    pad.press("start")
    pad.choose("Tutorial")
    tab.wait_for("Press ← until", "Start menu")
    pad.press("left", "left", "left")
    tab.wait(1)
    pad.press(*["right"] * 3)
    tab.wait_for("Well done", "A next")
    tab.wait(1)
    pad.press("a")
    tab.wait_for("Press B to turn")


def test_in_a_pause_a_and_b_answer_and_in_play_they_turn(tab, pad):
    game = warm_up(pad)
    pad.press("b")
    assert game.well.piece.shape.orientation == 1
    pad.press("start", "start")
    tab.wait_for("Paused", "A go on", "B leave")
    pad.press("a")
    assert not game.paused
    assert game.well.piece.shape.orientation == 1


def test_a_held_direction_runs_down_a_menu(tab, pad):
    pad.press("start")
    pad.hold("down")
    tab.wait(0.3)
    assert tab.shell.stack[-1].cursor.index == 1
    tab.wait(0.3)
    pad.hold()
    tab.wait(1)
    assert tab.shell.stack[-1].cursor.index == 4


@pytest.mark.parametrize(
    ("pushes", "meant"),
    [
        ([(0.35, 0.1), (-0.2, -0.35)], []),
        ([(0.45, 0), (0.35, 0), (0.45, 0), (0.3, 0)], ["+right", "-right"]),
        ([(-0.85, 0.5)], ["+left"]),
        ([(0.7, 0.7)], ["+soft_drop", "+right"]),
        ([(0, -1)], ["+"]),
    ],
)
def test_a_stick_has_a_dead_zone_does_not_chatter_and_never_hard_drops(tab, pushes, meant):
    sent = []
    pad = Gamepad(0, tab.runtime, sent.append)
    for x, y in pushes:
        pad.report(0, x, y, Settings())
    assert ["-+"[each.pressed] + each.name for each in sent] == meant


def test_what_is_down_as_a_pad_is_plugged_in_does_nothing_until_it_is_pressed_anew(pad):
    game = warm_up(pad)
    pad.hold("up", ignored=True)
    pad.hold("up", "b")
    assert game.track.stats.pieces == 0
    pad.hold()
    pad.press("up")
    assert game.track.stats.pieces == 1


def test_a_button_is_rebound_by_the_pad_alone_and_is_saved(tab, pad):
    pad.press("start")
    pad.choose("More")
    pad.choose("Settings")
    pad.choose("Gamepad…")
    pad.press("right")
    pad.choose("Hard drop")
    pad.press("start")
    tab.wait_for("Press the button", gone=True)
    pad.press("a", "b")
    tab.wait(0.1)
    stored, warnings = settings_file.load(tab.profile.config)
    assert (stored.pad["hard_drop"], stored.pad["clockwise"]) == (("b",), ("up",))
    assert (stored.dead_zone, warnings) == (50, [])
    assert stored.keys == Settings().keys


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('hold = "start"', "pad.hold: Start is kept"),
        ('hold = "triangle"', "pad.hold: 'triangle' is not a button; use a, b"),
        ("dead_zone = 5", "from 10 to 90"),
    ],
)
def test_a_bad_pad_setting_is_named(tmp_path, line, cause):
    (path := tmp_path / "config.toml").write_text(f"[pad]\n{line}\n")
    with pytest.raises(ClientError, match=cause):
        settings_file.load(path)


def texts(deck):
    return [each.text for each in deck.shown().buttons]


def test_in_a_round_a_finger_can_aim_and_open_a_menu_while_the_well_plays_on(world, tab):
    rivals = [world.client(name, "club") for name in ("bob", "cy")]
    tab.shell.use(Device.TOUCH)
    deck = Deck(tab.shell)
    tab.wait_for("cy", "Tap Ready when you are ready")
    deck.press("enter")
    ready(*rivals)
    tab.wait_for("NEXT")
    assert (deck.shown().playing, texts(deck)) == (True, ["aim: even", "target", "menu"])
    deck.press("aim")
    deck.press("actions")
    assert not deck.shown().playing
    assert texts(deck) == ["back to the game", "aim: random", "target", "leave", "help"]
    deck.press("actions")
    assert deck.shown().playing


@pytest.mark.parametrize(
    ("scheme", "said"), [("buttons", "Tap ◄ until"), ("gestures", "Use a drag left until")]
)
def test_the_tutorial_speaks_of_the_scheme_in_use_and_goes_on_by_a_button(tab, scheme, said):
    tab.shell.do(Configure(replace(tab.shell.context.settings, scheme=scheme)))
    tab.shell.use(Device.TOUCH)
    deck = Deck(tab.shell)
    deck.press("t")
    tab.wait_for(said)
    for name in ("left", "right"):
        for control in touch.gesture(name) * 3:
            tab.handle(control)
        tab.wait(1)
    tab.wait_for("Well done")
    assert not deck.shown().playing
    assert "next" in texts(deck)


def test_a_tab_that_was_frozen_for_long_is_back_in_its_room_with_no_tap(world, tab):
    bob = world.client("bob", "club")
    tab.cut(600)
    tab.wait(5)
    tab.freeze(590)  # its link is still down as it wakes
    world.run(610)
    tab.wait_for("Room club", "bob")
    assert tab.session.online
    assert [each.name for each in bob.session.room.members] == ["bob", "ada"]


def test_a_tab_that_gave_up_while_hidden_tries_again_when_it_is_seen(tab):
    tab.cut(2 * PATIENCE_SECONDS)
    tab.wait(3 * PATIENCE_SECONDS)
    tab.wait_for("Not connected")
    tab.shell.do(tab.shell.stack[0].retry_lost_link())
    tab.wait_for("Room club")
    assert tab.shell.stack[0].retry_lost_link() is None


def test_a_thumb_that_goes_on_turning_after_a_knock_out_leaves_nothing(world, tab, pad):
    rivals = [world.client(name, "club") for name in ("bob", "cy")]
    tab.wait_for("cy")
    pad.press("a")
    ready(*rivals)
    tab.wait_for("NEXT")
    tab.wait(4)
    playing = tab.shell.stack[-1]
    for _ in range(100):
        pad.press("up", "b", "a")
        tab.wait(0.1)
    assert not playing.is_playing
    assert tab.shell.stack[-1] is playing
    tab.wait_for("A watch")


def test_a_turn_after_a_step_of_the_tutorial_neither_leaves_it_nor_skips_the_praise(tab, pad):
    pad.press("start")
    pad.choose("Tutorial")
    pad.press("left", "left", "left", "b", "a")
    tab.wait(1)
    pad.press(*["right"] * 3, "b", "a")
    tab.wait_for("Well done", "A next")


def test_the_menu_of_a_round_opens_on_the_way_back_and_goes_with_the_round(world, tab, pad):
    bob = world.client("bob", "club")
    tab.wait_for("bob")
    pad.press("a")
    ready(bob)
    tab.wait_for("NEXT")
    tab.wait(4)
    playing = tab.shell.stack[-1]
    pad.press("start", "a", "a")
    assert tab.shell.stack[-1] is playing
    pad.press("start")
    bob.session.request(m.Leave())
    tab.wait_for("YOU WIN")
    assert "Back to the game" not in tab.text


def test_no_button_beside_the_thumbs_throws_a_game_away(tab):
    tab.shell.use(Device.TOUCH)
    deck = Deck(tab.shell)
    deck.press("t")
    assert deck.shown().playing
    assert "restart" not in [each.key for each in deck.shown().buttons]

"""Forms keep what was typed, and what is shown round a round is true."""

import pytest

from tests.support.evenings import ready
from tests.support.rooms import gather, top_out
from tests.support.simulation import start_round
from tests.support.stand_ins import go_to
from tests.support.terminal import DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP
from tests.support.typist import top_out as type_to_the_top
from tests.support.typist import wait_for_play
from twinwell_engine import PRESETS, Rules
from twinwell_engine.rules import OPTIONS
from twinwell_protocol import messages as m
from twinwell_protocol.words import rules_in_words


def change(client, label, *keys):
    go_to(client, label)
    client.send(*keys)


def value(client, label):
    items = client.shell.stack[-1].items()
    grouped = (row for item in items if item.group for row in item.group())
    return next(row.value for row in (*items, *grouped) if row.label == label)


@pytest.fixture
def ada(join):
    ada = join("ada")
    ada.wait_for("O options")
    return ada


def test_options_that_are_refused_stay_with_the_reason_and_can_be_mended(ada):
    ada.send("o")
    for label in ("Format", "Teams", "Hold"):
        change(ada, label, RIGHT)
    ada.send(ENTER)
    ada.wait_for("it cannot have teams")
    assert (value(ada, "Format"), value(ada, "Hold")) == ("winner-stays", "off")
    change(ada, "Teams", RIGHT, ENTER)
    ada.wait_for("Room main", "modern, no hold · winner stays on")


def test_options_stay_while_there_is_no_link(ada):
    ada.send("o", RIGHT)
    ada.cut(5)
    ada.send(ENTER)
    ada.wait_for("No link")
    ada.send(ENTER)
    ada.wait_for("was not sent")
    ada.wait_until(lambda: ada.session.online)
    ada.send(ENTER)
    ada.wait_for("Room main", "league")


def test_a_handicap_that_is_refused_stays_until_the_round_is_over(world, ada):
    bob, cy = gather(world, "bob cy")
    ada.send("w", UP, "p", LEFT)
    start_round(world, [bob, cy])
    ada.send(ENTER)
    ada.wait_for("Wait for the round to end", "90%")
    top_out(bob)
    ada.wait(2)
    ada.send(ENTER)
    ada.wait_for("handicap is now 90%")


def test_changed_rules_stay_through_every_preset(ada):
    ada.send("o")
    change(ada, "Previews", LEFT * 4)
    change(ada, "Preset", RIGHT * (len(PRESETS) + 1))
    ada.wait_for("Your own changes", "stay: 1 preview.")
    ada.send(ENTER)
    ada.wait_for("Room main", "The host changed the rules: league, 1 preview")


def test_a_preset_that_cannot_keep_them_asks_first(ada):
    ada.send("o")
    change(ada, "Rotation", RIGHT if OPTIONS["rotation"][1] == "srs" else LEFT)
    change(ada, "Preset", RIGHT * 2)
    ada.wait_for("Change to retro?", "srs turns")
    ada.send(ESCAPE)
    assert (value(ada, "Preset"), value(ada, "Rotation")) == ("league", "srs")
    ada.send(RIGHT, ENTER)
    assert (value(ada, "Preset"), value(ada, "Rotation")) == ("retro", "one_way")


def test_no_rule_is_shown_as_code():
    for option, values in OPTIONS.items():
        for each in (values[0], values[1], values[-1]):
            base = PRESETS["retro" if option == "shapes" else "modern"]
            assert not set(rules_in_words(base.changed({option: each}))) & set("=_{}")
    rules = Rules.parse("league,hold=false,garbage_cap=1,margin_seconds=0")
    assert rules_in_words(rules) == "league, no hold, garbage capped at 1 row, attacks never grow"


def test_an_address_that_did_not_work_is_there_to_mend(world, start):
    world.gateway = None
    ada = start()
    ada.send(DOWN, ENTER, "sever:1", ENTER)
    ada.wait_for("Not connected")
    ada.send(ENTER, ENTER)
    ada.wait_for("sever:1")


@pytest.mark.parametrize("alone", [False, True])
def test_a_key_of_play_that_keeps_coming_does_nothing_on_the_result(world, start, join, alone):
    if alone:
        ada = start("--solo", "sprint")
    else:
        ada = join("ada", "--ready")
        ready(world.client("bob"))
    wait_for_play(ada, 0 if alone else 1)
    type_to_the_top(ada, "GAME OVER" if alone else "YOU LOSE")
    for _ in range(10):
        ada.send("v")
        ada.wait(0.3)
    assert "V review" in ada.text
    ada.wait(1)
    ada.send("v")
    ada.wait_for("V review", gone=True)


def test_players_keep_their_colours_when_a_spectator_changes_the_large_well(world, join):
    players = gather(world, "bob cyd")
    ada = join("ada", "--watch", size=(200, 50), depth="truecolor")
    start_round(world, players)

    def colours():
        rows = ada.text.split("\n")
        y = 2 + next(y for y, row in enumerate(rows) if "Wins" in row)
        row, cells = rows[y], ada.cells[y]
        return {name: cells[row.index(name)].style for name in ("bob", "cyd")}, row

    ada.wait_for("Wins")
    before, row = colours()
    ada.send(RIGHT)
    after, swapped = colours()
    assert (after, swapped != row, before["bob"] != before["cyd"]) == (before, True, True)


def test_a_round_that_counts_for_nothing_gives_no_places(world, join):
    ada = join("ada", "--ready")
    bob = world.client("bob")
    ready(bob)
    wait_for_play(ada, 1)
    ada.session.request(m.Kick(bob.session.id))
    ada.wait_for("it counts for nothing")
    assert "1st" not in ada.text


def test_choosing_league_again_brings_a_room_with_the_older_one_up_to_date(ada):
    older = {"attack": "surge", "spins": "all_mini", "gravity": "league", "previews": 2}
    ada.session.send(m.Configure(m.RoomOptions(older)))
    ada.wait_for("low spawn")
    ada.send("o")
    assert ada.shell.stack[-1].rows()[0].note.endswith("Your own changes stay: 2 previews.")
    ada.send(LEFT, RIGHT, ENTER)
    wanted = PRESETS["league"].changed({"previews": 2}).to_data()
    ada.wait_until(lambda: ada.session.room.options.rules == wanted)

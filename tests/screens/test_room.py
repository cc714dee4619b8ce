"""What the room shows while people wait, and where it leads in one step."""

import re

import pytest

from tests.support.bots import Starter
from tests.support.evenings import arrive, ask, beat, open_tournament
from tests.support.stand_ins import choose
from tests.support.terminal import DOWN, ENTER, ESCAPE, RIGHT
from tests.support.typist import wait_for_play
from tests.support.whole_client import WholeTab
from twinwell_client.solo.modes import MODES
from twinwell_engine import PRESETS
from twinwell_protocol import messages as m
from twinwell_server.limits import EVENING_GAP_SECONDS


def tonight(client):
    return {x.name: (x.rounds_tonight, x.matches_tonight) for x in client.session.room.members}


def test_tonights_score_outlasts_matches_new_rules_and_a_restart_but_not_the_night(world):
    ann, bob = arrive(world, "ann bob", first_to=2)
    for winner, loser in ((ann, bob), (bob, ann), (ann, bob), (bob, ann)):
        beat(winner, loser)
    ask(ann, m.Configure(m.RoomOptions(PRESETS["league"].to_data())))
    world.restart(1)
    world.run(10)
    assert tonight(bob) == {"ann": (2, 1), "bob": (2, 0)}
    assert [(name, x.place) for name, x in bob.session.room.last_round.best] == [
        ("bob", 1),
        ("ann", 2),
    ]
    next_day = world.history.date() + EVENING_GAP_SECONDS + 1
    world.history.date = lambda: next_day
    [cy] = arrive(world, "cy")
    assert set(tonight(cy).values()) == {(0, 0)}
    assert cy.session.room.last_round is None


@pytest.mark.parametrize(("format", "matches"), [("knockout", 1), ("points", 0)])
def test_a_tournaments_matches_count_for_tonight_as_any_other(world, format, matches):
    host, players = open_tournament(world, format, 2, first_to=2, rounds=2)
    for _ in range(2):
        beat(*players)
    assert tonight(host) == {"host": (0, 0), "p0": (2, matches), "p1": (0, 0)}


@pytest.mark.parametrize("size", [(80, 24), (160, 48), (40, 30)])
def test_one_who_arrives_sees_the_score_the_last_round_and_what_to_do(world, start, size):
    ann, bob, cy = arrive(world, "ann bob cy")
    for winner, *losers in ((bob, ann, cy), (bob, ann, cy), (ann, bob, cy)):
        beat(winner, *losers)
    ada = start("server/den", size=size)
    ada.wait_for("Tonight", "Press Enter when you are ready")
    assert re.search(r"bob 2 ▆{8} .*\n.*ann 1 ▆{4} ", ada.text)
    if size[0] > 40:
        ada.wait_for("Last round", "0 of 4 ready", "Friends type")
        assert re.search("1st +ann", ada.text)


def test_solo_is_one_key_from_the_room_and_keeps_the_seat(world, tmp_path):
    tab = WholeTab(world, tmp_path / "tab", "den")
    tab.wait_for("While you wait")
    tab.send("a", "s")
    tab.send("seven", ENTER)
    tab.wait_for("is not a number")
    tab.send("\x15", "42", ENTER)
    tab.wait_for("Solo, seed 42")
    choose(tab, "sprint")
    wait_for_play(tab)
    well = tab.shell.stack[-1].game.well
    assert well.piece.kind + well.previews == "OTILJS"
    assert tab.session.me.role == m.Role.SEATED


def test_a_solo_game_outlasts_the_server_and_its_race_can_be_copied(world, join):
    ada = join("ada")
    ada.wait_for("Room main")
    ada.send("a")
    choose(ada, "sprint")
    ada.cut(4000)
    ada.wait_until(lambda: ada.shell.context.connection.over, seconds=1000)
    ada.wait_until(lambda: ada.send(" ") or ada.wait(0.2) or "Race a friend" in ada.text)
    ada.wait(2)
    ada.send("c")  # which is hold too
    assert ada.window.clipboard.startswith("tetris-client --solo sprint --seed ")
    ada.send(ESCAPE)
    ada.wait_until(lambda: ada.ended)
    assert "did not come back" in str(ada.ended[0])


def test_a_reload_keeps_a_game_with_a_bot_and_the_room_that_was_left_for_it(world, tmp_path):
    world.start_server(bots=Starter(world))
    [ann] = arrive(world, "ann")
    ask(ann, m.Configure(ann.session.room.options, "sesame"))
    tab = WholeTab(world, tmp_path / "tab", "den", room_password="sesame")
    tab.wait_for("B play a bot")
    tab.send("b", ENTER)
    header = tab.wait_until(lambda: tab.session.round).header
    tab = tab.reloaded()
    assert tab.wait_until(lambda: tab.session.round).header == header
    wait_for_play(tab, 1)
    tab.send(ESCAPE, ENTER)
    choose(tab, "in the room den")
    tab.wait_for("Room den", "ann", "sesame")


def test_one_who_is_put_out_of_a_bots_room_is_back_in_their_own(world, join):
    world.start_server(bots=Starter(world))
    arrive(world, "ann", room="main")
    ada = join("ada")
    ada.wait_for("B play a bot")
    ada.send("b", ENTER)
    ada.wait_until(lambda: ada.session.round)
    ada.session.receive(m.Removed(ada.session.room.name, "The server closed the room"), ada.now)
    ada.wait_for("Room main", "Esc lobby")


def test_a_guest_plays_a_bot_under_the_rooms_rules_and_escape_brings_them_back(world, tmp_path):
    world.start_server(bots=(starter := Starter(world)))
    [ann] = arrive(world, "ann", rules=PRESETS["league"].to_data())
    ask(ann, m.Configure(ann.session.room.options, "sesame"))
    tab = WholeTab(world, tmp_path / "tab", "den", room_password="sesame")
    tab.wait_for("B play a bot")
    tab.send("b", RIGHT, ENTER)
    live = tab.wait_until(lambda: tab.session.round)
    assert live.header.rules == PRESETS["league"].to_data()
    assert [each.order.level for each in starter.running] == [4]
    assert [each.name for each in ann.session.room.members] == ["ann"]
    wait_for_play(tab, 1)
    tab.send(ESCAPE)
    tab.send("y")
    tab.wait_for("Room den", "ann")
    tab.wait_until(lambda: not starter.running)


def test_with_no_bot_to_be_had_a_guest_is_told_and_is_back_in_the_room(world, join):
    world.start_server(bots=Starter(world, most=1))
    [ann] = arrive(world, "ann", room="main")
    ask(ann, m.AddBot(1))
    ada = join("ada")
    ada.wait_for("B play a bot")
    ada.send("b", ENTER)
    ada.wait(2)
    assert ada.session.room.name == "main"
    assert "bot" in ada.text.splitlines()[0]


def every_row(menu):
    for item in menu.items():
        yield item
        yield from item.group() if item.group else ()


def test_the_solo_list_opens_on_eight_rows_at_most_and_leads_to_every_mode(start):
    ada = start()
    choose(ada, "Solo")
    menu = ada.shell.stack[-1]
    assert len(menu.rows()) <= 8
    assert {row.label for row in every_row(menu)} >= set(MODES)
    assert all(row.value for row in every_row(menu))


@pytest.mark.parametrize("format", ["open", "knockout", "points"])
def test_a_new_rooms_options_open_on_eight_rows_at_most_and_each_explains_itself(join, format):
    ada = join("ada")
    ada.wait_for("Room main")
    ada.send(ESCAPE)
    ada.wait_for("Lobby")
    ada.send("n")
    form = ada.shell.stack[-1]
    form._use(m.RoomOptions(first_to=7).with_format(format))
    assert len(form.rows()) <= 8
    assert all(row.note for row in every_row(form))


def test_a_change_in_a_group_is_kept_when_it_closes_and_a_guest_can_read_it(join):
    ada, bob = join("ada"), join("bob")
    bob.wait_for("Room main")
    ada.send("o")
    choose(ada, "Garbage…")
    ada.send(DOWN, RIGHT, RIGHT, ESCAPE)
    ada.wait_for("Pieces…")
    ada.send("\x1b[H", ENTER)
    bob.wait_until(lambda: bob.session.room.options.rules == {"garbage_messiness": 10})
    bob.send("o")
    choose(bob, "Garbage…")
    bob.send(DOWN, RIGHT)
    assert re.search(r"Garbage messiness +10 ", bob.text)

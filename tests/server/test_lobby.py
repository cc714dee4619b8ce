import logging

import pytest

from tests.support.rooms import gather, heard, refusal, seen, world_in
from tests.support.simulation import start_round
from twinwell_protocol import messages as m
from twinwell_server import limits

HOSTILE = "\x1b[31ma\x1b]0;title\x07n\u202e\x00\x9bn\r\n"


def listed(client):
    client.world.run(limits.LOBBY_SECONDS + 0.2)
    return {room.name: room for room in client.session.rooms}


def join(client, *arguments, **fields):
    client.refusal = None
    client.session.request(m.Join(*arguments, **fields))
    client.world.run(0.01)
    return getattr(client.refusal, "code", None)


def test_the_list_follows_a_rooms_players_rules_and_state(world):
    browser = world.client("cy", None)
    assert listed(browser) == {}
    ann, bob = gather(world, "ann bob", rules={"previews": 2}, seats=4)
    world.client("dee", watch=True)
    assert listed(browser) == {"main": m.Listing("main", "modern+", 2, 4, ["ann", "bob"], 1)}
    start_round(world, [ann, bob])
    assert listed(browser)["main"].playing


def test_a_room_disappears_with_its_last_member_and_its_settings_with_it(world):
    [ann] = gather(world, "ann", seats=3)
    ann.session.request(m.Leave())
    assert (listed(ann), world.hub.lobby.rooms) == ({}, {})
    assert world.client("bob").session.room.options.seats == 8


def test_every_rooms_name_can_be_written_in_an_address(world):
    world.client("ann", "/fun/")
    assert list(world.hub.lobby.rooms) == ["fun"]


def test_a_kick_that_crosses_a_join_of_another_room_does_not_undo_it(world):
    ann, bob = world.client("ann"), world.client("bob", delay=0.1)
    bob.session.request(m.Join("den"))
    ann.send(m.Kick(bob.session.id))
    world.run(0.5)
    assert bob.session.room.name == "den"


def test_joining_another_room_leaves_the_first(world):
    ann, bob = gather(world, "ann bob")
    join(ann, "attic")
    assert (list(seen(ann, "id")), list(seen(bob, "id"))) == (["ann"], ["bob"])
    assert heard(bob)[-1] == "ann left"


def test_joining_the_room_one_is_in_only_shows_it_again(world):
    ann, bob = gather(world, "ann bob")
    ann.session.room = ann.session.joining = None
    join(ann, "main")
    assert (ann.session.is_host, list(seen(bob, "id"))) == (True, ["ann", "bob"])


def test_an_unlisted_room_is_hidden_but_open_to_those_who_know_its_name(world):
    gather(world, "ann", unlisted=True)
    bob = world.client("bob", None)
    assert listed(bob) == {}
    join(bob, "main")
    assert list(seen(bob, "id")) == ["ann", "bob"]


def test_a_room_with_a_password_lets_in_only_those_who_give_it(world):
    ann, bob = world.client("ann", None), world.client("bob", None)
    join(ann, "den", "sesame")
    assert listed(bob)["den"].locked
    assert [join(bob, "den", word) for word in ("", "Sesame")] == ["password"] * 2
    assert join(bob, "den", watch=True) == "password"
    assert list(seen(ann, "id")) == ["ann"]
    assert join(bob, "den", "sesame") is None


def test_guessing_a_rooms_password_is_slowed_down(world):
    ann, bob = world.client("ann", None), world.client("bob", None)
    join(ann, "den", "sesame")
    assert [join(bob, "den", str(n)) for n in range(6)] == ["password"] * 5 + ["guesses"]
    world.run(5)
    assert join(bob, "den", "sesame") is None


def test_the_host_can_set_keep_and_lift_the_password(world):
    [ann], bob = gather(world, "ann"), world.client("bob", None)
    ann.send(m.Configure(m.RoomOptions(), "sesame"))
    ann.send(m.Configure(m.RoomOptions(seats=4)))
    assert join(bob, "main") == "password"
    assert refusal(ann, m.Configure(m.RoomOptions(), "x" * 201)) == "length"
    ann.send(m.Configure(m.RoomOptions(), ""))
    assert join(bob, "main") is None


def test_a_refused_join_leaves_one_in_the_old_room(world):
    ann, bob = gather(world, "ann bob")
    world.client("cy", "attic")
    assert refusal(bob, m.Join("ATTIC", must_create=True)) == "exists"
    assert list(seen(ann, "id")) == ["ann", "bob"]


def test_the_first_in_sets_the_rules_and_later_arrivals_are_told(world):
    ann = world.client("ann", options=m.RoomOptions({"hold": False}))
    bob, cy = world.client("bob", options=m.RoomOptions({"ghost": False})), world.client("cy")
    assert bob.session.room.options.rules == {"hold": False}
    assert ["ignored" in " ".join(heard(c)) for c in (ann, bob, cy)] == [False, True, False]


@pytest.mark.parametrize(
    "options",
    [
        m.RoomOptions({"colour": "red"}),
        m.RoomOptions({"goal_lines": 40}),
        m.RoomOptions(teams=True, winner_stays=True),
    ],
)
def test_a_room_cannot_have_unplayable_rules(world, options):
    ann = world.client("ann")
    assert refusal(ann, m.Join("attic", options=options)) == "rules"
    assert refusal(ann, m.Configure(options)) == "rules"
    assert (list(world.hub.lobby.rooms), ann.session.room.options) == (["main"], m.RoomOptions())


def test_rooms_and_their_members_are_limited_in_number(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROOM_MEMBERS", 2)
    with world_in(tmp_path, max_rooms=1) as world:
        gather(world, "ann bob")
        cy = world.client("cy", None)
        assert [join(cy, "attic"), join(cy, "main")] == ["full", "full"]


def test_room_names_that_differ_by_case_or_form_are_one_room(world):
    ann = world.client("ann", "Café")
    world.client("bob", " CAFE\u0301")
    assert list(seen(ann, "id")) == ["ann", "bob"]


@pytest.mark.parametrize(
    ("name", "code"), [("\x07 ", "length"), ("部" * 13, "length"), ("部" * 12, None)]
)
def test_a_rooms_name_is_1_to_24_columns(world, name, code):
    assert join(world.client("ann", None), name) == code


@pytest.mark.parametrize("name", ["", " \u200b\x1b[0m", "a" * 17, "名" * 9])
def test_a_name_of_no_width_or_too_much_is_refused(world, name):
    assert "1 to 16 columns" in str(world.client(name).goodbye)


def test_names_that_differ_by_case_or_form_are_the_same_name(world):
    clients = gather(world, "Zoë ZOE\u0308 Ｚｏë " + "名名名名名名名名 " * 2)
    names = ["Zoë", "ZOË-2", "Ｚｏë-3", "名" * 8, "名" * 7 + "-2"]
    assert [client.session.name for client in clients] == names


def test_nothing_but_text_reaches_other_players_or_the_log(world, caplog):
    caplog.set_level(logging.INFO)
    ann, bob = world.client(HOSTILE, HOSTILE), world.client("bob", "ann")
    ann.send(m.Say(HOSTILE))
    ann.send(m.Configure(m.RoomOptions({HOSTILE: HOSTILE})))
    assert (bob.session.room.name, bob.session.chat[-1]) == ("ann", m.Chat("ann", "ann"))
    assert "ann joined room ann" in caplog.messages
    assert all(line.isprintable() for line in caplog.messages)


def test_chat_reaches_everyone_in_the_room_during_a_round_and_nobody_else(world):
    ann, bob = gather(world, "ann bob")
    cy, dee = world.client("cy", watch=True), world.client("dee", "attic")
    start_round(world, [ann, bob])
    cy.send(m.Say("がんばって 🎉"))
    cy.send(m.Say(" \x07"))
    assert {c.session.chat[-1] for c in (ann, bob, cy)} == {m.Chat("がんばって 🎉", "cy")}
    assert heard(dee) == []


def test_chat_is_limited_in_length_and_rate(world):
    ann, bob = gather(world, "ann bob")
    assert refusal(ann, m.Say("é" * 201)) == "length"
    assert [refusal(ann, m.Say("é" * 200)) for _ in range(6)] == [None] * 5 + ["rate"]
    assert len(heard(bob)) == 5
    world.run(1)
    assert [refusal(ann, m.Say("hi")) for _ in range(2)] == [None, "rate"]


def test_an_internal_error_closes_one_room_and_no_other(world, caplog):
    world.expects_internal_errors = True
    ann, bob = world.client("ann"), world.client("bob", "attic")
    world.hub.lobby.rooms["main"].rounds.tick = None
    world.run(1)
    assert (ann.session.room, bob.session.room.name) == (None, "attic")
    assert "internal error" in ann.refusal.reason
    assert "closing room main" in caplog.text

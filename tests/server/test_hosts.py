"""Who is in charge of a room, and what they can do."""

import pytest

from tests.support.bots import Starter
from tests.support.evenings import arrive, ask, beat, in_play, open_tournament, ready
from tests.support.rooms import heard, seen
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_SAVED_OPTIONS
from twinwell_server import limits


def host_of(client):
    room = client.session.room
    return next(view.name for view in room.members if view.id == room.host)


def test_a_stand_in_cannot_act_on_the_owner_and_hands_back(world):
    ann, bob, cy = arrive(world, "ann bob cy")
    ask(ann, m.Leave())
    assert (host_of(cy), cy.session.room.owner) == ("bob", "ann")
    [gone] = bob.session.room.absent
    assert {ask(bob, each) for each in (m.Kick(gone.id, ban=True), m.Mute(gone.id))} == {"owner"}
    assert ask(bob, m.HandOver(cy.session.id)) is None
    assert ask(cy, m.Configure(m.RoomOptions(seats=3))) is None
    assert ask(ann, m.Join("den")) is None
    assert (host_of(cy), ask(cy, m.Kick(bob.session.id))) == ("ann", "not_host")


def test_an_owner_can_give_the_room_away_for_good(world):
    ann, bob = arrive(world, "ann bob")
    ask(ann, m.HandOver(bob.session.id))
    for request in (m.Leave(), m.Join("den")):
        ask(bob, request)
    assert (host_of(ann), ann.session.room.owner) == ("bob", "bob")


def test_an_owner_who_is_only_idle_stays_host_of_their_own_room(world):
    _, bob = arrive(world, "ann bob")
    ready(bob)
    world.run(3 * limits.HOST_PATIENCE_SECONDS)
    assert host_of(bob) == "ann"


def test_the_default_room_gets_a_stand_in_until_its_idle_owner_stirs(world):
    ann, bob = arrive(world, "ann bob", "main")
    ready(bob)
    world.run(limits.HOST_PATIENCE_SECONDS + 1)
    assert (host_of(bob), ask(bob, m.Kick(ann.session.id))) == ("bob", "owner")
    assert ask(ann, m.Mute(bob.session.id)) is None
    assert host_of(bob) == "ann"


@pytest.mark.parametrize("act", ["kick", "add a bot"])
def test_an_idle_owner_is_announced_as_host_again_whatever_they_do(world, act):
    world.start_server(bots=Starter(world, most=5))
    ann, bob, cy = arrive(world, "ann bob cy", "main")
    ready(bob)
    world.run(limits.HOST_PATIENCE_SECONDS + 1)
    assert host_of(bob) == "bob"
    assert ask(ann, m.Kick(cy.session.id) if act == "kick" else m.AddBot(1)) is None
    assert host_of(bob) == "ann"
    assert "ann is now the host again" in heard(bob)


def test_a_ban_follows_a_player_under_a_new_name_until_it_is_lifted(world):
    ann, bob = arrive(world, "ann bob")
    ask(ann, m.Kick(bob.session.id, ban=True))
    assert bob.refusal.reason == "you were banned from den by ann"
    renamed = world.client("rob", "den", secret=b"bob")
    assert (renamed.refusal.code, ask(bob, m.Join("den"))) == ("banned", "banned")
    assert world.client("cy", "den").session.room
    assert ann.session.bans == [m.Ban(1, "bob")]
    assert (ask(ann, m.Unban(1)), ann.session.bans, ask(renamed, m.Join("den"))) == (None, [], None)


def test_a_ban_on_an_address_spares_those_who_were_in_already(world):
    [ann] = arrive(world, "ann")
    bob, housemate = (world.client(name, "den", address="192.0.2.1") for name in ("bob", "mate"))
    ask(bob, m.Leave())
    ask(ann, m.Kick(bob.session.id, ban=True, address=True))
    assert ann.session.bans == [m.Ban(1, "bob", address=True)]
    assert world.client("fresh", "den", address="192.0.2.1").refusal.code == "banned"
    assert [ask(housemate, m.Leave()), ask(housemate, m.Join("den"))] == [None, None]


def test_banning_a_name_on_the_owners_own_computer_does_not_lock_the_owner_out(world):
    [ann] = arrive(world, "ann")
    ask(ann, m.Kick(world.client("twin", "den", secret=b"ann").session.id, ban=True))
    assert [ask(ann, m.Leave()), ask(ann, m.Join("den"))] == [None, None]


def test_one_who_was_removed_needs_the_password_again(world):
    ann = world.client("ann", "den", room_password="sesame")
    bob = world.client("bob", "den", room_password="sesame")
    assert [ask(bob, m.Leave()), ask(bob, m.Join("den"))] == [None, None]
    assert bob.session.joining.password == "sesame"
    ask(ann, m.Kick(bob.session.id))
    assert ask(bob, m.Join("den")) == "password"


def test_a_new_password_keeps_out_those_who_had_left(world):
    ann, bob = (world.client(name, "den", room_password="sesame") for name in ("ann", "bob"))
    ask(bob, m.Leave())
    ask(ann, m.Configure(m.RoomOptions(), "changed"))
    assert ask(bob, m.Join("den", "sesame")) == "password"


def test_a_mute_outlasts_leaving_and_a_new_name(world):
    ann, bob = arrive(world, "ann bob")
    ask(ann, m.Mute(bob.session.id))
    assert (ask(bob, m.Say("boo")), seen(ann, "muted")["bob"]) == ("muted", True)
    ask(bob, m.Leave())
    rob = world.client("rob", "den", secret=b"bob")
    assert ask(rob, m.Say("boo")) == "muted"
    ask(ann, m.Mute(rob.session.id, muted=False))
    assert (ask(rob, m.Say("sorry")), "boo" in heard(ann)) == (None, False)


def test_moving_a_player_to_the_spectators_ends_their_round_uncounted(world):
    ann, bob = arrive(world, "ann bob")
    ready(ann, bob)
    world.run(5)
    assert ask(ann, m.Bench(bob.session.id)) is None
    assert (bob.session.me.role, bob.round.outs[1].forfeit) == ("watching", "was moved by the host")
    assert (ann.round.result.wins, ann.round.saved.ratings) == ([0, 0], [])


def test_an_entrant_who_is_removed_or_moved_is_withdrawn(world):
    host, (a, b, c, d) = open_tournament(world, "knockout", 4)
    ask(host, m.Kick(a.session.id))
    ask(host, m.Bench(b.session.id))
    assert [each.withdrawn for each in host.session.tournament.entrants] == [
        True,
        True,
        False,
        False,
    ]
    assert not any(map(in_play, (b, c, d)))
    assert beat(c, d).match_over


def test_options_are_saved_under_a_name_for_their_player_alone(world):
    ann, bob = arrive(world, "ann bob")
    cup = m.RoomOptions({"hold": False}, first_to=3, tournament="knockout")
    for request in (m.SaveOptions("Cup", m.RoomOptions()), m.SaveOptions("cup", cup)):
        assert ask(ann, request) is None
    world.restart()
    world.run(2)
    for client in (ann, bob):
        ask(client, m.AskSavedOptions())
    assert [c.session.records.saved_options for c in (ann, bob)] == [{"cup": cup}, {}]
    assert ask(ann, m.SaveOptions("cup", m.RoomOptions({"hold": "maybe"}))) == "rules"
    assert ask(ann, m.SaveOptions(" ", cup)) == "length"
    codes = [ask(ann, m.SaveOptions(f"set {n}", cup)) for n in range(MAX_SAVED_OPTIONS)]
    assert codes == [None] * (MAX_SAVED_OPTIONS - 1) + ["full"]
    ask(ann, m.SaveOptions("CUP"))
    assert "cup" not in ann.session.records.saved_options
    assert ask(world.client("anon", secret=b""), m.SaveOptions("cup", cup)) == "no_identity"

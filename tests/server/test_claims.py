"""A player stays themselves: in a second tab, on a new device, and on a shared computer."""

import pytest

from tests.support.evenings import arrive, ask, beat, open_tournament, podium
from tests.support.rooms import seen
from twinwell_protocol import messages as m
from twinwell_server import limits
from twinwell_server.logic.stored import OperatorCommand


@pytest.fixture
def pair(world):
    ann, bob = arrive(world, "ann bob")
    beat(ann, bob)
    return ann, bob


def claiming(world, name="ann", secret=b"phone", room="den", **route):
    guest = world.client(name, room, secret=secret, **route)
    ask(guest, m.Claim())
    return guest


def approve(judge, guest, approve=True):
    return ask(judge, m.JudgeClaim(guest.session.claim.code, approve))


def ladder(client):
    ask(client, m.AskLadder())
    return {rung.name: (rung.rounds, rung.wins) for rung in client.session.records.ladder}


def leave(*clients):
    for client in clients:
        client.session.quit()
    clients[0].world.run(0.5)


def name_for(world, name, secret):
    client = world.client(name, None, secret=secret)
    leave(client)
    return client.session.name


def test_a_second_tab_plays_and_is_rated_as_the_same_player_before_either_has_a_record(world):
    world.client("zoe", None)
    second, bob = arrive(world, "zoe bob")
    beat(second, bob)
    assert bob.round.saved.ratings
    assert ladder(bob) == {"zoe": (1, 1), "bob": (1, 0)}


def test_a_second_tab_is_the_owner_of_the_first_ones_room(world, pair):
    ask(pair[0], m.Leave())
    second = world.client("ann", "den")
    assert (second.session.is_owner, second.session.me.wins) == (True, 1)


def test_a_guests_rounds_rating_tally_and_room_become_the_players_on_approval(world, pair):
    ann, bob = pair
    ask(ann, m.Leave())
    guest = claiming(world)
    beat(guest, bob)
    beat(bob, guest)
    assert ladder(bob) == {"ann": (1, 1), "ann-2": (2, 1), "bob": (3, 1)}
    assert approve(ann, guest) is None
    assert ladder(bob) == {"ann": (3, 2), "bob": (3, 1)}
    [rung] = [each for each in bob.session.records.ladder if each.name == "ann"]
    assert (len(rung.trend), rung.head_to_head) == (4, (1, 2))
    assert (guest.session.is_owner, guest.session.me.wins, ann.session.claims) == (True, 2, [])
    leave(ann, guest)
    world.restart()
    assert name_for(world, "ann", b"phone") == "ann"


def test_an_approved_guest_keeps_their_name_on_screen_while_the_old_device_is_here(world, pair):
    ann, bob = pair
    ask(ann, m.Leave())
    guest = claiming(world)
    beat(guest, bob)
    approve(ann, guest)
    assert (guest.session.name, guest.session.record_name) == ("ann-2", "ann")


def test_a_round_between_the_two_records_counts_once(world, pair):
    ann, bob = pair
    ask(bob, m.Leave())
    guest = claiming(world)
    beat(guest, ann)
    approve(ann, guest)
    assert ladder(bob) == {"ann": (2, 1), "bob": (1, 0)}


def test_a_player_who_changes_device_keeps_their_place_in_a_tournament(world):
    host, (first, second) = open_tournament(world, "knockout", 2, first_to=2)
    beat(first, second)
    name = first.session.name
    leave(first)
    guest = claiming(world, name)
    assert (
        world.hub.run_command(OperatorCommand("approve", [guest.session.claim.code]), world.now)
        == ""
    )
    world.run(2)
    beat(guest, second)
    assert (host.session.tournament.finished, podium(host)[0]) == (True, name)


def test_nobody_gets_a_name_by_asking_nor_from_a_rooms_host(world, pair):
    ann, _ = pair
    friend = world.client("mallory", "lair")
    guest = claiming(world, room="lair")
    assert friend.session.is_owner
    assert (friend.session.claims, guest.session.claims) == ([], [])
    assert approve(friend, guest) == approve(guest, guest) == "claim"
    leave(ann, guest)
    assert name_for(world, "ann", b"phone") == "ann-2"


def test_a_claim_waits_through_a_restart_but_not_for_ever(world, pair, monkeypatch):
    leave(*pair)
    leave(claiming(world))
    world.restart()
    ann = world.client("ann")
    assert [each.guest for each in ann.session.claims] == ["ann-2"]
    monkeypatch.setattr(limits, "CLAIM_SECONDS", 5)
    world.restart()
    world.run(8)
    assert (ann.session.online, ann.session.claims) == (True, [])


def test_a_device_that_was_refused_does_not_ask_again(world, pair):
    ann, _ = pair
    guest = claiming(world)
    approve(ann, guest, approve=False)
    world.restart()
    world.run(5)
    assert ask(guest, m.Claim()) is None
    assert (guest.session.claim.outcome, ann.session.claims) == ("refused", [])


def test_a_crowd_of_new_identities_cannot_pester_one_player(world, pair):
    crowd = [claiming(world, secret=b"%d" % n, address=f"10.0.0.{n}") for n in range(6)]
    assert [getattr(each.refusal, "code", "") for each in crowd] == [""] * 3 + ["rate"] * 3
    assert len(pair[0].session.claims) == 3


def test_one_address_cannot_pester_the_operator(world):
    names = [f"p{number}" for number in range(12)]
    for first, second in zip(names[::2], names[1::2], strict=True):
        beat(*arrive(world, f"{first} {second}", first))
    codes = [getattr(claiming(world, name).refusal, "code", "") for name in names]
    assert codes == [""] * 10 + ["rate"] * 2


@pytest.mark.parametrize("has_key", [False, True])
def test_whoever_lends_their_computer_stays_themselves(world, pair, has_key):
    ann, bob = pair
    if has_key:
        ask(bob, m.AskPlayerKey())
    leave(bob)
    approve(ann, guest := claiming(world, secret=b"bob"))
    leave(ann, guest)
    world.restart()
    assert [name_for(world, name, b"bob") for name in ("ann", "bob")] == ["ann", "bob"]
    assert name_for(world, "bob", b"ann") == "bob-2"


def test_a_first_key_signs_no_approved_device_out_but_a_new_one_does(world, pair):
    ann, _ = pair
    approve(ann, guest := claiming(world))
    ask(ann, m.AskPlayerKey())
    assert guest.goodbye is None
    ask(ann, m.AskPlayerKey(replace=True))
    assert guest.goodbye.code == "signed_out"
    leave(ann)
    assert name_for(world, "ann", b"phone") == "ann-2"


def test_a_ban_follows_a_player_to_their_new_device_under_any_name(world, pair):
    ann, bob = pair
    approve(bob, guest := claiming(world, "bob", room=None))
    ask(ann, m.Kick(bob.session.id, ban=True))
    leave(guest)
    assert world.client("zed", "den", secret=b"phone").refusal.code == "banned"


def test_the_operator_merges_two_records_while_both_are_here(world, pair):
    ann, bob = pair
    ask(ann, m.Leave())
    old = world.client("ann", "den", secret=b"laptop")
    beat(old, bob)
    leave(ann)
    assert world.hub.run_command(OperatorCommand("merge", ["ANN-2", "ann"]), world.now) == ""
    world.run(2)
    assert seen(bob, "wins") == {"ann": 2, "bob": 0}
    assert old.session.name == "ann"
    beat(old, bob)
    assert ladder(bob) == {"ann": (3, 3), "bob": (3, 0)}


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_second_tab_costs_a_player_neither_their_room_nor_their_wins(world, pair, order):
    tabs = pair[0], world.client("ann", "den")
    leave(tabs[order[0]])
    assert (tabs[order[1]].session.is_host, tabs[order[1]].session.me.wins) == (True, 1)
    leave(tabs[order[1]])
    back = world.client("ann", "den")
    assert (back.session.is_host, back.session.me.wins) == (True, 1)


def test_a_second_tab_does_not_cost_an_entrant_their_place(world):
    _, (first, _) = open_tournament(world, "knockout", 2, first_to=5)
    name = first.session.name
    leave(world.client(name, "den"))
    leave(first)
    back = world.client(name, "den")
    world.run(1)
    assert back.session.entrant == 0


@pytest.mark.parametrize("rival", ["bob", "ann"])
def test_a_second_tab_plays_a_tournament_under_the_players_name_unless_that_is_taken(world, rival):
    world.client("ann", None)
    tab, other = arrive(world, f"ann {rival}", tournament="knockout")
    beat(tab, other)
    assert sorted(podium(tab))[0] == "ann"
    assert len(set(podium(tab))) == 2


@pytest.mark.parametrize(("name", "into"), [("ann", "annie"), ("annie", "ann")])
def test_a_merge_gives_nobody_the_name_of_one_who_shares_their_computer(world, name, into):
    bob, ann = (world.client(each, "den", secret=b"family") for each in ("bob", "ann"))
    [annie] = arrive(world, "annie")
    beat(bob, ann, annie)
    leave(ann)
    beat(bob, annie)
    approve(bob, phone := claiming(world, "bob"))
    leave(bob, annie, phone)
    assert world.hub.run_command(OperatorCommand("merge", [name, into]), world.now) == ""
    world.run(1)
    world.restart()
    asked = [("bob", b"phone"), ("bob", b"family"), ("ann", b"family"), ("annie", b"annie")]
    assert [name_for(world, *each) for each in asked] == ["bob", "bob", into, into]

import pytest

from tests.support.probes import HELLO, Probe
from tests.support.rooms import gather, heard, play_round, refusal, seen, top_out
from tests.support.simulation import start_round
from twinwell_protocol import messages as m

READY = m.SetReady(True)


def players(client):
    return [player.name for player in client.round.header.players]


def host(client):
    return {id: name for name, id in seen(client, "id").items()}[client.session.room.host]


def test_a_round_starts_when_two_or_more_are_seated_and_all_are_ready(world):
    [ann] = gather(world, "ann")
    ann.send(READY)
    bob, cy = gather(world, "bob cy")
    bob.send(READY)
    bob.send(m.SetReady(False))
    cy.send(READY)
    world.run(5)
    assert (ann.round, seen(cy, "ready")) == (None, {"ann": True, "bob": False, "cy": True})
    bob.send(READY)
    assert players(ann) == ["ann", "bob", "cy"]
    assert not any(seen(ann, "ready").values())
    assert heard(cy) == []


@pytest.mark.parametrize("go", ["quit", "kill", "watch"])
def test_the_round_starts_when_the_only_straggler_goes(world, go):
    ann, bob, cy = gather(world, "ann bob cy")
    ann.send(READY)
    bob.send(READY)
    {"quit": cy.session.quit, "kill": cy.kill, "watch": lambda: cy.send(m.SetWatching(True))}[go]()
    world.run(0.2)
    assert players(ann) == ["ann", "bob"]


def test_a_dropped_link_takes_back_a_ready_mark(world):
    ann, bob = gather(world, "ann bob")
    bob.send(READY)
    bob.kill()
    world.run(0.2)
    assert (seen(ann, "away")["bob"], seen(ann, "ready")["bob"]) == (True, False)


def test_everyone_gets_the_rooms_rules_and_the_same_pieces_and_each_round_new_ones(world):
    ann, bob = gather(world, "ann bob")
    ann.send(m.Configure(m.RoomOptions({"previews": 4})))
    start_round(world, [ann, bob])
    first = ann.round.header
    assert ann.well.previews == bob.well.previews
    assert len(bob.well.previews) == 4
    top_out(bob)
    world.run_until(lambda: ann.round.result)
    start_round(world, [ann, bob])
    assert ann.round.header.seed != first.seed


def test_a_result_stays_up_for_a_moment_even_if_everyone_is_ready(world):
    ann, bob = gather(world, "ann bob")
    play_round(ann, bob)
    ann.send(READY)
    bob.send(READY)
    world.run(1)
    assert ann.round.result
    world.run(1)
    assert not ann.round.result


def test_a_player_cannot_ready_for_the_next_round_while_still_in_this_one(world):
    ann, bob, cy = gather(world, "ann bob cy")
    start_round(world, [ann, bob, cy])
    top_out(cy)
    ann.send(READY)
    cy.send(READY)
    assert seen(bob, "ready") == {"ann": False, "bob": False, "cy": True}


def test_those_beyond_the_seats_queue_and_move_up_in_order(world):
    ann, bob, _, dee = gather(world, "ann bob cy dee", seats=2)
    assert list(seen(dee, "role").values()) == ["seated", "seated", "queued", "queued"]
    bob.send(m.SetWatching(True))
    bob.send(m.SetWatching(False))
    assert seen(dee, "role") == {"ann": "seated", "cy": "seated", "dee": "queued", "bob": "queued"}
    ann.send(m.Configure(m.RoomOptions(seats=3)))
    assert (seen(dee, "role")["dee"], seen(dee, "role")["bob"]) == ("seated", "queued")


def test_the_role_of_host_passes_to_the_player_who_has_been_there_longest(world):
    world.client("bot", bot=True)
    ann, bob, cy = gather(world, "ann bob cy")
    assert host(cy) == "ann"
    dee = world.client("dee")
    bob.send(m.SetWatching(True))
    ann.session.quit()
    world.run(0.1)
    assert host(dee) == "cy"


def test_the_role_of_host_passes_over_someone_who_is_away(world):
    ann, bob, cy = gather(world, "ann bob cy")
    bob.kill()
    world.run(0.1)
    ann.session.quit()
    world.run(0.1)
    assert host(cy) == "cy"


def test_the_host_can_hand_over_but_not_to_a_bot(world):
    ann, bob = gather(world, "ann bob")
    assert refusal(ann, m.HandOver(world.client("bot", bot=True).session.id)) == "bot"
    ann.send(m.HandOver(bob.session.id))
    assert (host(ann), refusal(ann, m.Start())) == ("bob", "not_host")


def test_a_kicked_player_is_told_and_forfeits_their_round(world):
    ann, bob = gather(world, "ann bob")
    start_round(world, [ann, bob])
    assert refusal(ann, m.Kick(ann.session.id)) == "member"
    ann.send(m.Kick(bob.session.id))
    assert (bob.session.room, bob.refusal) == (
        None,
        m.Removed("main", "you were removed from main by ann"),
    )
    assert ann.round.outs[1].forfeit == "was removed by the host"
    world.run_until(lambda: ann.round.result, 0.2)
    assert [placing.place for placing in ann.round.result.placings] == [1, 2]


def test_the_host_can_start_without_the_stragglers_who_then_watch(world):
    ann, bob, cy = gather(world, "ann bob cy")
    assert refusal(ann, m.Start()) == "too_few"
    cy.send(READY)
    ann.send(m.Start())
    assert (players(bob), bob.round.seat, seen(bob, "role")["bob"]) == (
        ["ann", "cy"],
        None,
        "seated",
    )


def test_a_straggler_gives_up_a_seat_that_a_ready_player_needs(world):
    ann, _, _, dee, eve = gather(world, "ann bob cy dee eve", seats=2)
    dee.send(READY)
    eve.send(READY)
    ann.send(m.Start())
    assert players(ann) == ["ann", "dee"]
    assert [name for name, role in seen(ann, "role").items() if role == "queued"] == [
        "cy",
        "eve",
        "bob",
    ]


def test_a_host_who_watches_is_not_drawn_into_the_round_they_start(world):
    ann, bob, cy, _ = gather(world, "ann bob cy dee")
    ann.send(m.SetWatching(True))
    assert refusal(ann, READY) == "watching"
    bob.send(READY)
    cy.send(READY)
    ann.send(m.Start())
    assert players(ann) == ["bob", "cy"]


def test_a_change_of_rules_clears_every_ready_mark_and_a_password_does_not(world):
    ann, bob, _ = gather(world, "ann bob cy")
    ann.send(READY)
    bob.send(READY)
    ann.send(m.Configure(m.RoomOptions(), "sesame"))
    assert sum(seen(bob, "ready").values()) == 2
    ann.send(m.Configure(m.RoomOptions({"hold": False})))
    assert sum(seen(bob, "ready").values()) == 0
    assert heard(bob)[-1] == "The host changed the rules: modern, no hold"


@pytest.mark.parametrize("seats", [8, 2])
def test_a_host_who_keeps_ready_players_waiting_a_minute_loses_the_role(world, seats):
    _, _, cy, dee = gather(world, "ann bob cy dee", seats=seats)
    world.run(10)
    dee.send(READY)
    world.run(1)
    cy.send(READY)
    world.run(58.5)
    assert host(cy) == "ann"
    world.run(5)
    assert host(cy) == "dee"
    dee.send(m.Start())
    assert players(cy) == ["cy", "dee"]


def test_the_hosts_minute_starts_afresh_after_a_round(world):
    ann, bob, cy = gather(world, "ann bob cy", seats=2)
    cy.send(READY)
    start_round(world, [ann, bob])
    world.run(30)
    top_out(bob)
    world.run(55)
    assert host(cy) == "ann"


def test_a_waiting_bot_does_not_take_the_role(world):
    [ann] = gather(world, "ann")
    world.client("bot", bot=True).send(READY)
    world.run(62)
    assert host(ann) == "ann"


def test_a_lone_player_is_not_being_kept_waiting(world):
    ann = world.client("ann")
    ann.send(m.SetWatching(True))
    world.client("bob").send(READY)
    world.run(62)
    assert host(ann) == "ann"


def requests_about(client):
    member = client.session.id
    return {
        "configure": m.Configure(m.RoomOptions(seats=4), "mine"),
        "start": m.Start(),
        "set_team": m.SetTeam(member, 3),
        "set_handicap": m.SetHandicap(member, 400, 0),
        "kick": m.Kick(member),
        "hand_over": m.HandOver(member),
    }


@pytest.mark.parametrize("watching", [False, True])
def test_only_the_host_may_run_the_room(world, watching):
    ann, bob, _ = gather(world, "ann bob cy", teams=True)
    dee = world.client("dee", watch=watching)
    bob.send(READY)
    before = ann.session.room
    assert {refusal(dee, request) for request in requests_about(bob).values()} == {"not_host"}
    assert refusal(dee, requests_about(dee)["set_handicap"]) == "not_host"
    assert ann.session.room == before


def test_a_host_has_no_say_over_anyone_in_another_room(world):
    ann, bob = world.client("ann"), world.client("bob", "attic")
    before, requests = bob.session.room, requests_about(bob)
    for kind in ("set_team", "set_handicap", "kick", "hand_over"):
        assert refusal(ann, requests[kind]) == "member"
    assert bob.session.room == before


def test_room_requests_from_the_lobby_are_refused(world):
    requests = [READY, m.Say("hi"), m.Aim("even"), *requests_about(world.client("ann")).values()]
    bob = Probe(world, HELLO, m.Login("bob"), *requests)
    codes = [each.code for each in bob.messages if isinstance(each, m.Refused)]
    assert codes == ["no_room"] * len(requests)


def test_a_round_in_play_cannot_be_changed_or_sat_out(world):
    ann, bob = gather(world, "ann bob", teams=True)
    start_round(world, [ann, bob])
    requests = requests_about(bob)
    for kind in ("configure", "start", "set_team", "set_handicap"):
        assert refusal(ann, requests[kind]) == "playing"
    assert refusal(bob, m.SetWatching(True)) == "playing"


def test_arrivals_join_the_smaller_team_and_spectators_none(world):
    [ann] = gather(world, "ann", teams=True)
    eve = world.client("eve", watch=True)
    gather(world, "bob cy dee")
    assert seen(ann, "team") == {"ann": 1, "eve": 0, "bob": 2, "cy": 1, "dee": 2}
    eve.send(m.SetTeam(eve.session.id, 4))
    assert seen(ann, "team")["eve"] == 4
    ann.send(m.Configure(m.RoomOptions()))
    assert set(seen(ann, "team").values()) == {0}


def test_one_team_alone_is_told_why_it_cannot_start(world):
    ann, bob = gather(world, "ann bob", teams=True)
    bob.send(m.SetTeam(bob.session.id, 1))
    ann.send(READY)
    bob.send(READY)
    assert (ann.round, refusal(ann, m.Start())) == (None, "too_few")
    assert "one team" in heard(bob)[-1]
    ann.send(m.SetTeam(bob.session.id, 2))
    for client in (ann, bob):
        client.send(m.SetReady(True))
    assert [player.team for player in ann.round.header.players] == [1, 2]


def test_a_room_of_bots_has_a_host_until_a_human_comes(world):
    bot = world.client("bot", bot=True)
    assert host(bot) == "bot"
    world.client("ann")
    assert host(bot) == "ann"


def test_nobody_is_kept_waiting_by_a_round_in_play(world):
    ann, bob, cy = gather(world, "ann bob cy", seats=2)
    cy.send(READY)
    start_round(world, [ann, bob])
    world.run(62)
    assert (ann.round.result, host(cy)) == (None, "ann")


def test_an_arrival_at_a_large_room_sees_their_seat_at_once(world):
    gather(world, "a b c d e f g h i", seats=20)
    assert world.client("ann").session.me.role == "seated"

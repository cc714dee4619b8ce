"""A removal wins nothing, a spectator owns nothing, and a stand-in does nothing for good."""

import pytest

from tests.support.evenings import arrive, ask, beat, matches, open_tournament, ready
from tests.support.rooms import heard
from twinwell_protocol import messages as m
from twinwell_server.cli.administer import ban
from twinwell_server.logic.stored import OperatorCommand

KNOCKOUT = m.RoomOptions(tournament="knockout")


@pytest.mark.parametrize("how", ["kick", "ban", "bench", "operator"])
def test_a_round_from_which_the_rival_is_taken_out_counts_for_nothing(world, how):
    ann, bob = arrive(world, "ann bob", first_to=2, auto_handicap=True)
    beat(ann, bob)
    before = ann.session.me
    ready(ann, bob)
    world.run(8)
    if how == "operator":
        ban(world.folder, "bob")
        world.heed_the_operator()
    else:
        member = bob.session.id
        ask(ann, m.Bench(member) if how == "bench" else m.Kick(member, ban=how == "ban"))
    world.run(2)
    assert (ann.round.result.void, ann.round.result.match_over) == (True, False)
    assert (ann.round.saved.head_to_head, ann.session.me) == ((1, 0), before)
    ask(ann, m.AskLadder())
    assert [(each.rounds, each.wins) for each in ann.session.records.ladder] == [(1, 1), (1, 0)]


def test_a_stand_in_keeps_a_tournament_going_but_decides_nothing(world):
    host, (a, b, c) = open_tournament(world, "round-robin", 3)
    ask(host, m.Leave())
    [stand_in] = [each for each in (a, b, c) if each.session.is_host]
    other = b if stand_in is a else a
    options, before = stand_in.session.room.options, matches(a)
    for request in (
        m.AwardMatch(0, 0),
        m.ReplayMatch(0),
        m.UndoResult(0),
        m.EndTournament(),
        m.AddEntrant(other.session.id),
        m.Withdraw(other.session.entrant),
        m.Kick(other.session.id),
        m.Kick(other.session.id, ban=True),
        m.Bench(other.session.id),
        m.Unban(1),
    ):
        assert ask(stand_in, request) == "owner", request
    assert (matches(a), stand_in.session.room.options) == (before, options)
    assert ask(stand_in, m.Mute(other.session.id)) is None


def test_a_stand_in_may_change_the_rules_but_not_the_door_or_the_score(world):
    ann, bob, cy = arrive(world, "ann bob cy")
    ask(ann, m.Leave())
    assert ask(bob, m.Configure(m.RoomOptions(first_to=5))) is None
    beat(cy, bob)
    for request in (
        m.Configure(m.RoomOptions(first_to=5), "mine now"),
        m.Configure(m.RoomOptions(first_to=5, unlisted=True)),
        m.Configure(m.RoomOptions(first_to=6)),
        m.Configure(KNOCKOUT),
        m.Configure(m.RoomOptions(first_to=5, winner_stays=True)),
        m.Bench(cy.session.id),
    ):
        assert ask(bob, request) == "owner"
    assert ask(bob, m.Configure(m.RoomOptions({"hold": False}, first_to=5))) is None
    [dee] = arrive(world, "dee")
    assert (cy.session.me.wins, ask(bob, m.Kick(dee.session.id))) == (1, None)


@pytest.mark.parametrize("room", ["main", "den"])
def test_a_spare_screen_that_comes_first_leaves_the_room_to_the_first_player(world, room):
    screen = world.client("screen", room, watch=True)
    assert (screen.session.room.owner, screen.session.is_host) == ("", False)
    assert ask(screen, m.Configure(KNOCKOUT)) == "not_host"
    ann = world.client("ann", room, options=KNOCKOUT, room_password="sesame")
    assert (ann.session.is_owner, ann.session.room.options) == (True, KNOCKOUT)
    assert world.client("bob", room).refusal.code == "password"
    assert ask(ann, m.HandOver(screen.session.id)) == "watching"
    ask(ann, m.Leave())
    assert not screen.session.is_host


@pytest.mark.parametrize("watch", [False, True])
def test_a_tournament_that_a_person_made_waits_for_a_person(world, watch):
    ann = world.client("ann", "den", options=KNOCKOUT, watch=watch)
    ask(ann, m.Leave())
    bots = [world.client(name, "den", bot=True) for name in ("x", "y")]
    ready(*bots)
    world.run(10)
    assert not bots[0].session.room.tournament
    ask(ann, m.Join("den"))
    ask(ann, m.SetReady(True))
    assert len(ann.session.tournament.entrants) == 3


def test_its_owner_can_start_one_among_bots_and_bots_can_hold_their_own(world):
    ann = world.client("ann", "den", options=KNOCKOUT)
    ask(ann, m.SetWatching(True))
    for room in ("den", "lab"):
        ready(*(bots := [world.client(name, room, bot=True, options=KNOCKOUT) for name in "xy"]))
    world.run(1)
    assert ask(ann, m.Start()) is None
    assert ann.session.tournament
    assert bots[0].session.room.tournament


@pytest.mark.parametrize("format", ["", "knockout"])
def test_the_score_of_a_finished_match_stays_after_the_next_has_begun(world, format):
    ann, bob = arrive(world, "ann bob", first_to=2, tournament=format)
    for winner, loser in ((ann, bob), (bob, ann), (bob, ann), (ann, bob)):
        beat(winner, loser)
    world.restart()
    world.run(5)
    assert ann.session.room.last_match == [("bob", 2), ("ann", 1)]


def test_the_operator_frees_a_room_whose_owner_has_gone_for_good(world):
    squatter = world.client("squatter", room_password="mine")
    squatter.session.quit()
    assert world.hub.run_command(OperatorCommand("release-room", ["MAIN"]), world.now) == ""
    world.run(1)
    ann = world.client("ann")
    assert (ann.session.is_owner, heard(ann)) == (True, [])


def test_the_lobbys_form_makes_a_room_in_which_only_a_spare_screen_waits(world):
    world.client("screen", "club", watch=True)
    ann = world.client("ann", None)
    assert ask(ann, m.Join("club", options=KNOCKOUT, must_create=True)) is None
    assert (ann.session.is_owner, ann.session.room.options) == (True, KNOCKOUT)

"""A match runs on by itself, holds when it should, and is stored whatever becomes of it."""

import pytest

from tests.support.evenings import arrive, ask, beat, in_play, open_tournament, ready
from tests.support.rooms import heard, refusal, seen, top_out
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_protocol.formats import FORMATS, traits_of
from twinwell_protocol.limits import BETWEEN_ROUNDS_SECONDS, MAX_FIRST_TO
from twinwell_protocol.matches import takes_the_match
from twinwell_server.limits import EVENING_GAP_SECONDS


def win(winner, *losers):
    """Nobody readies, and everyone places a piece."""
    world, players = winner.world, (winner, *losers)
    world.run_until(
        lambda: all(in_play(c) and not c.round.standing_still(c.now) for c in players), 10
    )
    winner.act(Action.HARD_DROP)
    for loser in losers:
        top_out(loser)
    world.run_until(lambda: winner.round.saved)
    return winner.round.result


def begin(world, names="ann bob", **options):
    clients = arrive(world, names, **{"first_to": 3, **options})
    ready(*clients)
    return clients


def report(client, match):
    assert ask(client, m.AskMatchReport(match)) is None
    return client.session.records.match


@pytest.mark.parametrize("format", FORMATS)
def test_in_every_format_one_ready_plays_the_whole_match(world, format):
    options = m.RoomOptions().with_format(format)
    terms = {"tournament": options.tournament, "winner_stays": options.winner_stays, "rounds": 3}
    ann, bob = begin(world, first_to=2, **terms)
    results = [win(ann, bob), win(bob, ann), win(ann, bob)]
    assert [result.match_over for result in results] == [False, False, True]
    [id] = {result.match for result in results}
    found = report(bob, id)
    assert [(each.name, each.wins) for each in found.match.players] == [("ann", 2), ("bob", 1)]
    assert [(each.number, each.winners) for each in found.rounds] == [(1, [0]), (2, [1]), (3, [0])]
    assert bool(found.match.tournament) == traits_of(format).tournament
    world.run(30)
    assert ann.round.result is results[-1]


def test_the_score_stays_up_for_a_few_seconds_unless_all_ask_to_go_now(world):
    ann, bob = begin(world)
    win(ann, bob)
    ready(ann)
    world.run(BETWEEN_ROUNDS_SECONDS - 0.5)
    assert not in_play(ann)
    win(ann, bob)
    ready(ann, bob)
    world.run(2)
    assert in_play(ann)


def test_a_tally_with_no_end_is_no_match(world):
    ann, bob = begin(world, first_to=0)
    assert win(ann, bob).match == 0
    world.run(30)
    assert not in_play(ann)


def test_any_player_holds_it_for_as_long_as_they_like(world):
    ann, bob = begin(world)
    win(ann, bob)
    bob.send(m.SetReady(False))
    world.run(600)
    assert (in_play(ann), seen(ann, "ready")) == (False, {"ann": True, "bob": False})
    ready(bob)
    assert win(ann, bob).wins == [2, 0]


def test_it_holds_for_one_whose_pieces_only_fell(world):
    ann, bob = begin(world, rules={"gravity": "league"})
    world.run_until(lambda: in_play(ann) and ann.round.own.track.stats.pieces)
    top_out(bob)
    world.run(30)
    assert seen(bob, "ready") == {"ann": False, "bob": True}
    assert "The match is held: ann placed no piece" in heard(bob)


def test_it_holds_for_a_lost_link_even_once_the_seat_is_gone_and_then_goes_on_without(world):
    ann, bob, cy = begin(world, "ann bob cy", call_seconds=60)
    win(ann, bob, cy)
    cy.driver.stop()
    world.run(50)
    assert (in_play(ann), list(seen(ann, "ready"))) == (False, ["ann", "bob"])
    assert cy.session.id in ann.session.room.contenders
    world.run(10)
    assert win(ann, bob).wins == [2, 0]


def test_it_does_not_wait_for_one_who_left_on_purpose(world):
    ann, bob, cy = begin(world, "ann bob cy")
    win(ann, bob, cy)
    cy.session.quit()
    assert win(ann, bob).wins == [2, 0]


def test_holding_cannot_stall_a_tournament(world):
    host, (ann, bob) = open_tournament(world, "knockout", 2, first_to=3, call_seconds=10)
    id = win(bob, ann).match
    for is_ready in (False, True, False, True, False):
        bob.send(m.SetReady(is_ready))
        world.run(0.8)
    world.run(6.5)
    assert host.session.tournament.finished
    names = ann.session.name, bob.session.name
    assert report(host, id).match.line == "{} beat {} 0-1 by a no-show".format(*names)


def test_nobody_is_thrown_into_another_match(world):
    host, (first, second, third, fourth) = open_tournament(world, "knockout", 4, first_to=2)
    assert ask(host, m.AwardMatch(1, 1)) is None
    ready(second)
    win(first, fourth)
    assert ask(host, m.AwardMatch(0, 0)) is None
    world.run(30)
    assert (first.session.match.state, first.session.me.ready) == ("called", False)
    assert third.session.match is None


def test_one_who_arrives_during_a_duel_waits_and_inherits_nothing(world):
    ann, bob = begin(world)
    first = win(ann, bob).match
    ready(cy := world.client("cy", "den"))
    assert win(ann, bob).wins == [2, 0]
    bob.session.quit()
    world.run(30)
    assert not in_play(ann)
    ready(ann)
    result = win(cy, ann)
    assert (result.wins, result.match != first) == ([0, 1], True)
    assert report(cy, first).match.line == "Unfinished: ann 2, bob 0"


def test_one_who_arrives_during_a_free_for_all_joins_it_once_they_are_ready(world):
    ann, bob, cy = begin(world, "ann bob cy")
    win(ann, bob, cy)
    dee = world.client("dee", "den")
    win(ann, bob, cy)
    ready(dee)
    found = report(dee, win(ann, bob, cy, dee).match)
    assert [[pace is not None for pace in each.paces][-1] for each in found.rounds] == [0, 0, 1]


@pytest.mark.parametrize("tournament", ["", "knockout"])
def test_win_by_two_goes_on_until_someone_leads_by_two(world, tournament):
    ann, bob = begin(world, first_to=2, win_by=2, tournament=tournament)
    order = [(ann, bob), (bob, ann), (ann, bob), (bob, ann), (bob, ann), (bob, ann)]
    results = [win(*pair) for pair in order]
    assert [result.match_over for result in results] == [False] * 5 + [True]
    assert report(ann, results[0].match).match.line == "bob beat ann 4-2"


def test_every_match_has_an_end():
    assert not takes_the_match(MAX_FIRST_TO - 1, [MAX_FIRST_TO - 2], first_to=7, win_by=2)
    assert takes_the_match(MAX_FIRST_TO, [MAX_FIRST_TO - 1], first_to=7, win_by=2)


def test_teammates_share_a_match(world):
    ann, bob, cy, dee = begin(world, "ann bob cy dee", first_to=2, teams=True)
    for _ in range(2):
        world.run_until(lambda: in_play(cy) and not cy.round.standing_still(cy.now))
        cy.act(Action.HARD_DROP)
        world.run(0.5)
        result = win(ann, bob, dee)
    assert report(dee, result.match).match.line == "ann & cy beat bob & dee 2-0"


@pytest.mark.parametrize("tournament", ["", "round-robin"])
def test_a_match_goes_on_after_a_restart_and_is_still_one(world, tournament):
    ann, bob = begin(world, first_to=2, tournament=tournament)
    id = win(bob, ann).match
    world.restart()
    world.run(10)
    assert not in_play(ann)
    ready(ann, bob)
    win(ann, bob)
    assert win(ann, bob).match == id
    world.restart()
    world.run(3)
    found = report(bob, id)
    assert (found.match.line, [each.id for each in found.rounds]) == ("ann beat bob 2-1", [1, 2, 3])


def test_a_match_has_the_figures_of_its_rounds(world):
    ann, bob = begin(world, first_to=2)
    placings = [win(ann, bob).placings[1], win(ann, bob).placings[1]]
    found = report(ann, ann.round.result.match)
    rates = [each.stats.pieces_per_second(each.frames) for each in placings]
    assert [each.paces[1].pps for each in found.rounds] == rates
    seconds = max(60, sum(each.frames for each in placings)) / 60
    assert found.paces[1].pps == pytest.approx(sum(each.pieces for each in placings) / seconds)


def test_corrections_change_the_stored_match_and_the_season(world):
    host, (ann, bob) = open_tournament(world, "knockout", 2, first_to=2)
    beat(ann, bob)
    id = beat(ann, bob).match

    def table():
        assert ask(host, m.AskSeason()) is None
        rows = {row.name: row for row in host.session.records.season.table}
        return [(x.matches, x.streak, x.titles) for x in (rows[c.session.name] for c in (ann, bob))]

    assert table() == [((1, 0), 1, 1), ((0, 1), 0, 0)]
    ask(host, m.UndoResult(0))
    assert (table(), len(report(host, id).rounds)) == ([((0, 0), 0, 0)] * 2, 1)
    ask(host, m.AwardMatch(0, 1))
    assert table() == [((0, 1), 0, 0), ((1, 0), 1, 1)]
    ask(host, m.ReplayMatch(0))
    assert (refusal(host, m.AskMatchReport(id)), table()) == ("gone", [((0, 0), 0, 0)] * 2)
    beat(bob, ann)
    assert [each.id for each in report(host, id).rounds] == [3]


def test_it_does_not_run_on_for_a_link_that_has_died_in_silence(world):
    ann, bob = begin(world, first_to=2)
    win(ann, bob)
    bob.cut(60)
    world.run(59)
    assert ann.round.result.wins == [1, 0]
    world.run_until(lambda: bob.session.me and bob.session.online)
    world.run(5)
    ready(bob)
    assert win(bob, ann).match_over is False


def test_a_long_hold_does_not_give_a_duel_to_a_challenger_unless_the_other_asks(world):
    ann, bob, cy = begin(world, "ann bob cy", winner_stays=True)
    win(ann, bob)
    ready(ann)
    bob.send(m.SetReady(False))
    world.run(600)
    assert (in_play(ann), ann.session.me.wins) == (False, 1)
    ready(ann)
    world.run_until(lambda: in_play(ann) and in_play(cy), 121)


def test_going_now_is_only_for_this_match(world):
    ann, bob, _ = begin(world, "ann bob cy", winner_stays=True)
    win(ann, bob)
    ready(ann)
    bob.session.quit()
    world.run(30)
    assert not in_play(ann)


def test_one_who_comes_back_to_their_match_has_their_seat_again(world):
    ann, bob, _ = begin(world, "ann bob cy", winner_stays=True)
    win(bob, ann)
    bob.kill()
    world.run(50)
    ready(bob := world.client("bob", "den"))
    assert sorted(win(bob, ann).wins) == [0, 2]


def test_a_finalist_does_not_run_on_against_a_new_opponent(world):
    host, (first, second, third, fourth) = open_tournament(world, "knockout", 4, first_to=2)
    for match, entrant in ((0, 0), (1, 1)):
        ask(host, m.AwardMatch(match, entrant))
    ready(first, second)
    win(first, second)
    ask(host, m.AwardMatch(1, 2))
    ready(third)
    world.run(30)
    assert (in_play(first), fourth.session.match) == (False, None)


def test_a_player_who_changes_window_keeps_their_rounds(world):
    ann, bob = begin(world, first_to=2)
    win(ann, bob)
    ann.send(m.SetReady(False))
    again = world.client("ann", "den")
    ann.session.quit()
    world.run(1)
    ready(again, bob)
    assert [x.winners for x in report(bob, win(again, bob).match).rounds] == [[0], [0]]


def test_a_match_in_a_second_window_is_stored_under_the_players_own_name(world):
    world.client("ann", None)
    window, bob = begin(world, first_to=1)
    assert window.session.name == "ann-2"
    assert report(bob, win(window, bob).match).match.line == "ann beat bob 1-0"


def test_a_match_that_was_played_in_two_windows_counts_once(world):
    ann, bob, cy = begin(world, "ann bob cy", first_to=2)
    win(bob, ann, cy)
    ann.send(m.SetWatching(True))
    ready(again := world.client("ann", "den"))
    win(again, bob, cy)
    win(again, bob, cy)
    ask(bob, m.AskSeason())
    matches = {each.name: each.matches for each in bob.session.records.season.table}
    assert matches == {"ann": (1, 0), "bob": (0, 1), "cy": (0, 1)}


def test_rounds_from_before_and_after_a_claim_are_one_players(world):
    ann, bob, cy = begin(world, "ann bob cy")
    win(ann, bob, cy)
    ann.send(m.Leave())
    ready(phone := world.client("ann", "den", secret=b"phone"))
    win(phone, bob, cy)
    phone.send(m.Claim())
    ann.send(m.JudgeClaim(phone.session.claim.code, approve=True))
    found = report(bob, win(phone, bob, cy).match)
    assert found.match.line == "ann won with 3, over bob 0, cy 0"
    assert [each.winners for each in found.rounds] == [[0], [0], [0]]


def test_the_score_belongs_to_the_team(world):
    ann, bob, cy, dee = begin(world, "ann bob cy dee", teams=True)
    beat(ann, bob, dee)
    cy.send(m.SetTeam(cy.session.id, 2))
    dee.send(m.SetTeam(dee.session.id, 1))
    eve = world.client("eve", "den")
    ready(dee, eve)
    beat(ann, bob, cy)
    assert seen(ann, "wins") == {"ann": 2, "bob": 0, "cy": 0, "dee": 2, "eve": 2}


def test_a_leaver_need_only_be_passed(world):
    ann, bob, cy = begin(world, "ann bob cy", first_to=2, win_by=2)
    win(cy, ann, bob)
    cy.session.quit()
    assert [win(ann, bob).match_over for _ in range(2)] == [False, True]


@pytest.mark.parametrize(("names", "wins"), [("ann bob", [2, 0]), ("ann bob cy", [1, 0, 0])])
def test_on_a_later_evening_a_match_goes_on_only_among_its_own_players(world, names, wins):
    ann, bob = begin(world)
    win(ann, bob)
    for each in (ann, bob):
        each.session.quit()
    world.run(EVENING_GAP_SECONDS + 1)
    assert win(*begin(world, names)).wins == wins

"""The tournaments as pure logic: their rules by example, and what holds for any of them."""

from collections import Counter
from itertools import combinations
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twinwell_protocol.codec import encode, server_decoder
from twinwell_protocol.formats import TOURNAMENTS, traits_of
from twinwell_protocol.limits import MAX_ENTRANTS, MAX_POINTS_ROUNDS
from twinwell_protocol.standings import standings_text
from twinwell_server.logic.formats import tournament_of
from twinwell_server.logic.formats.ledger import Entry, Ledger, Score, Showing
from twinwell_server.logic.formats.tournament import CorrectionError
from twinwell_server.logic.formats.view import Viewer, view_of

FORMATS = [str(each) for each in TOURNAMENTS]
LIVES = {name: lives for name in TOURNAMENTS if (lives := traits_of(name).lives)}


def make(format, entrants, first_to=1, rounds=3):
    entries = [Entry(who, f"p{who}") for who in range(entrants)]
    return tournament_of(Ledger(1, format, entries, first_to, rounds))


def match_of(tournament, who):
    [match] = [match for match, players in tournament.called.items() if who in players]
    return match


def win(tournament, who, **figures):
    match = match_of(tournament, who)
    rivals = [Showing(each, 2) for each in tournament.called[match] if each != who]
    tournament.record(match, (Showing(who, 1, **figures), *rivals))
    return match


def play_out(tournament, best=min):
    while not tournament.finished:
        win(tournament, best(next(iter(tournament.called.values()))))


def play_at_random(tournament, match, random):
    players = tournament.called[match]
    lasted = {who: random.randrange(3 * len(players)) for who in players}
    places = {who: 1 + sum(each > lasted[who] for each in lasted.values()) for who in players}
    tournament.record(match, tuple(Showing(who, places[who]) for who in players))


def check_calls(tournament):
    playing = [who for players in tournament.called.values() for who in players]
    assert len(playing) == len(set(playing)), "somebody plays twice at once"
    assert not any(tournament.ledger.entries[who].withdrawn for who in playing)
    assert set(playing) <= tournament.remaining
    assert all(len(players) >= 2 for players in tournament.called.values())


def check_the_end(tournament):
    view, format = view_of(tournament, "den"), tournament.ledger.format
    assert view.finished
    assert sorted(each.place for each in view.entrants) == list(range(1, len(view.entrants) + 1))
    assert all(match.state == "over" for match in view.matches)
    assert all(each.done for each in view.entrants)
    for each in view.entrants:
        if format in LIVES:
            assert each.losses < LIVES[format] if each.place == 1 else each.losses == LIVES[format]
        elif format == "round-robin":
            assert each.wins + each.losses == len(view.entrants) - 1


@pytest.mark.parametrize("format", FORMATS)
def test_every_size_ends_with_whole_places_though_players_withdraw(format):
    for entrants in range(2, MAX_ENTRANTS + 1):
        random, tournament = Random(entrants), make(format, entrants)
        # A large round robin is thinned out sooner, or it would take the suite's time.
        leaving = 0.8 if format == "round-robin" and entrants > 16 else 0.05
        for _ in range(10_000):
            if tournament.finished:
                break
            check_calls(tournament)
            if random.random() < leaving:
                tournament.withdraw(random.choice(sorted(tournament.remaining)))
            else:
                play_at_random(tournament, random.choice(list(tournament.called)), random)
        check_the_end(tournament)


@settings(max_examples=max(60, settings.default.max_examples // 2))
@given(st.sampled_from(FORMATS), st.integers(2, 13), st.integers(1, 3), st.integers())
def test_it_ends_whatever_the_host_does_and_its_ledger_holds_all_of_it(
    format, entrants, first_to, seed
):
    random, tournament = Random(seed), make(format, entrants, first_to)
    viewer = Viewer(tournament)
    for _ in range(40):
        who = random.randrange(len(tournament.ledger.entries))
        match = random.choice([*tournament.fixtures, 9999])
        before = tournament.ledger.copy()
        ruling, *arguments = random.choice(
            [
                (tournament.withdraw, who),
                (tournament.reinstate, who, ()),
                (tournament.add, Entry(99, "late"), ()),
                (tournament.award, match, who),
                (tournament.replay, match),
                (tournament.undo, match),
            ]
        )
        try:
            ruling(*arguments)
        except CorrectionError:
            assert tournament.ledger == before
        check_calls(tournament)
        for match in list(tournament.called)[:2]:
            players = tournament.called.get(match)
            if players and random.random() < 0.1:
                tournament.forfeit(match, players[random.randrange(2) :])
            elif players:
                play_at_random(tournament, match, random)
        stored = msgspec.json.encode(tournament.ledger)
        restored = tournament_of(msgspec.json.decode(stored, type=Ledger))
        assert view_of(restored, "den") == viewer.view("den")
    for _ in range(10_000):
        if tournament.called:
            play_at_random(tournament, next(iter(tournament.called)), random)
    check_the_end(tournament)


@pytest.mark.parametrize("format", FORMATS[1:])
@pytest.mark.parametrize("entrants", [2, 3, 5, 12])
def test_if_the_better_seed_always_wins_the_podium_is_by_seed(format, entrants):
    play_out(tournament := make(format, entrants))
    assert tournament.ranking()[:2] == [0, 1]
    if format != "knockout":
        assert tournament.ranking()[:3] == [0, 1, 2][:entrants]


def test_the_best_seeds_get_the_byes():
    assert list(make("knockout", 6).called.values()) == [(3, 4), (2, 5)]
    assert list(make("knockout", 5).called.values()) == [(3, 4), (1, 2)]


@pytest.mark.parametrize("entrants", [2, 3, 8, 9, 63, 64])
def test_a_round_robin_pairs_everyone_once_and_nobody_twice_in_a_stage(entrants):
    tournament = make("round-robin", entrants)
    fixtures = tournament.fixtures.values()
    assert sorted(each.players for each in fixtures) == list(combinations(range(entrants), 2))
    assert max(Counter((f.stage, who) for f in fixtures for who in f.players).values()) == 1
    assert len(tournament.called) == entrants // 2


def test_the_final_is_played_again_only_if_the_unbeaten_player_loses_it():
    tournament = make("double-knockout", 2)
    for who in (0, 1):
        win(tournament, who)
    assert not tournament.finished
    win(tournament, 1)
    assert (tournament.finished, tournament.ranking(), len(tournament.fixtures)) == (
        True,
        [1, 0],
        3,
    )
    tournament.award(1, 0)
    assert (tournament.finished, tournament.ranking(), len(tournament.fixtures)) == (
        True,
        [0, 1],
        2,
    )


def test_two_draws_are_played_again_and_a_third_goes_to_the_better_seed():
    tournament = make("knockout", 2)
    for _ in range(3):
        assert not tournament.finished
        tournament.record(0, (Showing(1, 1), Showing(0, 1)))
    assert (tournament.finished, tournament.ranking()) == (True, [0, 1])


def test_a_tie_in_a_round_robin_goes_to_whoever_won_their_match():
    tournament = make("round-robin", 4)
    winners = {(0, 1): 1, (0, 2): 0, (0, 3): 0, (1, 2): 1, (1, 3): 3, (2, 3): 2}
    play_out(tournament, winners.get)
    assert tournament.ranking() == [1, 0, 2, 3]


@pytest.mark.parametrize("leaver_wins", [False, True])
@pytest.mark.parametrize("entrants", [4, 5])
def test_no_place_in_a_round_robin_depends_on_who_met_a_leaver(entrants, leaver_wins):
    def places(met):
        tournament = make("round-robin", entrants, first_to=2)
        for match, fixture in list(tournament.fixtures.items()):
            a, b = fixture.players
            if a or b in met:
                winner = (a if leaver_wins else b) if a == 0 else b if b - a == 2 else a
                rounds = [(Showing(winner, 1, attack=9), Showing(a + b - winner, 2, attack=4))]
                tournament.ledger.scores[match] = Score((a, b), (*rounds, *rounds), True, winner)
        tournament.withdraw(0)
        assert tournament.finished
        return view_of(tournament, "den").entrants

    rivals = range(1, entrants)
    outcomes = [places(met) for count in range(entrants - 1) for met in combinations(rivals, count)]
    assert all(outcome == outcomes[0] for outcome in outcomes)
    assert (outcomes[0][0].place, outcomes[0][0].wins) == (entrants, 0)


@pytest.mark.parametrize("unplayed", [1, 2, 3])
def test_a_win_over_a_no_show_counts_in_the_tie_breaks_as_one_that_was_played(unplayed):
    tournament, ring = make("round-robin", 4), {(1, 2): 1, (2, 3): 2, (1, 3): 3}
    while not tournament.finished:
        match, players = next(iter(tournament.called.items()))
        if players == (0, unplayed):
            tournament.forfeit(match, [0])
        else:
            win(tournament, ring.get(players, players[1]), attack=5)
    assert tournament.ranking() == [1, 2, 3, 0]


def test_a_leaver_who_is_taken_back_has_the_wins_that_they_played_for():
    tournament = make("round-robin", 3)
    winner = min(next(iter(tournament.called.values())))
    win(tournament, winner)
    tournament.withdraw(winner)
    assert tournament.tallies[winner].wins == 0
    tournament.reinstate(winner, in_play=())
    assert (tournament.tallies[winner].wins, tournament.ranking()[0]) == (1, winner)


def test_points_are_one_and_one_more_for_each_player_outlasted():
    tournament = make("points", 4, rounds=1)
    tournament.record(0, (Showing(0, 4), Showing(1, 2), Showing(2, 2, attack=5), Showing(3, 1)))
    assert [tally.points for tally in tournament.tallies] == [1, 2, 2, 4]
    assert tournament.ranking() == [3, 2, 1, 0]


def test_an_undo_takes_back_one_round_and_whatever_followed_from_it():
    tournament = make("knockout", 4, first_to=2)
    for who in (3, 0, 0, 1, 1, 0):
        win(tournament, who)
    tournament.undo(0)
    assert (tournament.called, set(tournament.ledger.scores)) == ({0: (0, 3)}, {0, 1})
    assert tournament.score_of(tournament.fixtures[0]) == [1, 1]


def test_a_late_arrival_takes_a_bye_until_something_has_come_of_it():
    tournament = make("knockout", 3)
    win(tournament, 1)
    assert tournament.has_room(in_play=())
    assert not tournament.has_room(in_play=[2])
    tournament.add(Entry(3, "late"), in_play=())
    assert tournament.called == {0: (0, 3)}
    with pytest.raises(CorrectionError, match="no place left"):
        tournament.add(Entry(4, "later"), in_play=())


def test_a_second_no_show_in_a_row_withdraws_and_the_host_can_take_them_back():
    tournament = make("round-robin", 6)
    for _ in range(2):
        while not any(0 in players for players in tournament.called.values()):
            win(tournament, min(next(iter(tournament.called.values()))))
        tournament.forfeit(match_of(tournament, 0), [0])
    assert (tournament.ledger.entries[0].withdrawn, tournament.tallies[0].losses) == (True, 5)
    tournament.reinstate(0, in_play=())
    assert (0 in tournament.remaining, tournament.tallies[0].losses) == (True, 2)


def test_the_standings_read_as_text_with_their_awards():
    tournament = make("knockout", 2, first_to=2)
    win(tournament, 0, biggest_attack=12, longest_combo=3)
    win(tournament, 1, longest_combo=7)
    win(tournament, 1)
    assert standings_text(view_of(tournament, "den")).splitlines() == [
        "den: knockout, final standings",
        " 1. p1  matches 1-0, rounds 2-1",
        " 2. p0  matches 0-1, rounds 1-2",
        "Biggest attack: p0, 12 lines",
        "Longest combo: p1, 7 combo",
        "Best comeback: p1, won from 1 round down",
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_the_largest_tournament_fits_one_message(format):
    tournament = make(format, MAX_ENTRANTS, rounds=MAX_POINTS_ROUNDS)
    for who in range(MAX_ENTRANTS):
        tournament.amend(who, name="\U0001d400" * 64)
    for who in range(1, MAX_ENTRANTS) if format == "round-robin" else ():
        tournament.withdraw(who)
    view = view_of(tournament, "den")
    assert list(server_decoder().feed(encode(view))) == [view]

"""Tournaments in a room: calls, matches at once, no-shows, corrections and the end."""

import pytest

from tests.support.evenings import (
    arrive,
    ask,
    beat,
    in_play,
    matches,
    names,
    open_tournament,
    podium,
    ready,
)
from tests.support.probes import HELLO, Probe
from tests.support.rooms import heard, play_round, play_well, seen, top_out
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_server import limits


def shown(client):
    return [player.name for player in client.round.header.players]


def test_matches_run_at_once_and_the_winners_are_called_to_the_next(world):
    host, (a, b, c, d) = open_tournament(world, "knockout", 4)
    assert (shown(a), shown(b), host.round) == (names(a, d), names(b, c), None)
    assert beat(d, a).match_over
    assert (d.calls, d.session.match, in_play(b)) == ([], None, True)
    beat(b, c)
    assert (d.calls, d.session.match.state, seen(host, "role")[a.session.name]) == (
        [2],
        "called",
        "queued",
    )
    assert d.session.seconds_to_ready(d.session.match, d.now) == pytest.approx(120, abs=1)
    beat(b, d)
    assert host.session.tournament.finished
    assert podium(host) == names(b, d, a, c)
    assert f"The tournament is over: 1st {b.session.name}" in " ".join(heard(a))


def test_leaving_forfeits_ones_own_round_only(world):
    _, (a, b, c, _) = open_tournament(world, "knockout", 4)
    ask(c, m.Leave())
    assert (b.round.outs[1].forfeit, a.round.outs) == ("left", {})


def test_a_player_who_reconnects_gets_their_own_round_back(world):
    _, (a, b, c, d) = open_tournament(world, "knockout", 4)
    for client in (c, d):
        client.cut(4)
    world.run(15)
    assert (shown(d), shown(c)) == (names(a, d), names(b, c))
    assert not any(client.round.standing_still(client.now) for client in (a, b, c, d))


def test_a_match_is_first_to_n_and_a_draw_counts_for_nobody(world):
    host, (a, b) = open_tournament(world, "round-robin", 2, first_to=2)
    world.run(3)
    top_out(a, b)
    world.run(1)
    assert matches(host) == [([0, 1], [0, 0], "called")]
    results = [beat(a, b), beat(b, a), beat(b, a)]
    assert [(r.wins, r.match_over) for r in results] == [
        ([1, 0], False),
        ([1, 1], False),
        ([1, 2], True),
    ]
    assert host.session.tournament.awards[-1].feat == "won from 1 round down"


def test_the_awards_come_from_what_was_played(world):
    host, (a, _) = open_tournament(world, "knockout", 2)
    play_well([a], until=lambda: a.round.result)
    world.run(1)
    track, awards = a.round.own.track, host.session.tournament.awards
    biggest = max(lines for _, lines in track.attacks)
    assert (awards[0].title, awards[0].entrant, awards[0].feat) == (
        "Biggest attack",
        0,
        f"{biggest} lines",
    )


def test_seeds_go_by_rating(world):
    ann, bob, cy = arrive(world, "ann bob cy")
    play_round(cy, bob, ann)
    assert ask(ann, m.Configure(m.RoomOptions(tournament="knockout"))) is None
    ready(ann, bob, cy)
    world.run(2)
    assert [each.name for each in ann.session.tournament.entrants] == ["cy", "ann", "bob"]
    assert (cy.session.me.ready, in_play(ann)) == (False, True)


def test_a_spectator_switches_between_matches_and_keeps_their_choice_over_a_cut(world):
    host, (a, b, c, d) = open_tournament(world, "knockout", 4, first_to=2)
    for match in (0, 1, 0, 1):
        host.session.request(m.Watch(match))
    world.run(1)
    assert (shown(host), host.round.live) == (names(b, c), True)
    host.cut(4)
    beat(b, c)
    world.run_until(lambda: host.round.result)
    ready(b, c)
    world.run_until(lambda: not host.round.result, 5)
    ask(host, m.Watch(0))
    assert shown(host) == names(a, d)
    ask(host, m.Watch(None))
    ask(a, m.Watch(1))
    assert (host.round, in_play(a)) == (None, True)


@pytest.mark.parametrize("requests", [[m.Watch(0)], [m.Leave(), m.Join("den"), m.Watch(0)]])
def test_a_round_that_is_let_go_while_a_login_claims_it_is_still_shown_whole(world, requests):
    host, (a, *_) = open_tournament(world, "knockout", 4)
    ask(host, m.Watch(0))
    world.run(3)
    assert a.act(Action.HARD_DROP)
    world.run(1)

    def ask_behind_the_login(message):
        if isinstance(message, m.Login):
            assert any(message.have)
            for request in requests:
                host.session.request(request)
        return [message]

    host.cut()
    host.tamper = ask_behind_the_login
    world.run(6)
    assert not host.goodbye
    assert (host.round.live, host.round.tracks[0].data) == (True, a.round.own.track.data)


def test_one_who_is_called_while_watching_gets_their_own_round(world):
    _, (a, b, c, d, e) = open_tournament(world, "knockout", 5)
    ask(a, m.Watch(5))
    assert shown(a) == names(b, c)
    beat(d, e)
    assert (a.session.room.playing, e.session.room.playing) == (False, True)
    beat(a, d)
    assert (a.session.watching, in_play(b)) == (None, True)


def test_a_client_without_brackets_is_sent_the_room_but_not_its_tournament(world):
    plain = Probe(world, HELLO, m.Login("plain"))
    _, (a, b) = open_tournament(world, "round-robin", 2)
    plain.say(m.Join("den"))
    world.run(0.5)
    assert (plain.last(m.RoomView).playing, plain.last(m.Tournament)) == (True, None)
    assert in_play(a)
    assert in_play(b)


def test_a_no_show_forfeits_at_the_deadline_which_the_host_can_extend(world):
    host, (a, b, c) = open_tournament(world, "knockout", 3, call_seconds=30)
    beat(b, c)
    ready(b)
    assert ask(host, m.ExtendCall(2, 20)) is None
    world.run(47)
    assert not host.session.tournament.finished
    world.run(3)
    assert (podium(host), host.session.tournament.matches[2].verdict) == (names(b, a, c), "no-show")
    assert ask(host, m.ExtendCall()) == "tournament"


def test_nobody_forfeits_while_nobody_is_waiting(world):
    host, (a, b, c) = open_tournament(world, "knockout", 3, call_seconds=10)
    beat(b, c)
    world.run(65)
    assert matches(host)[-1] == ([0, 1], [0, 0], "called")
    ready(a)
    world.run(9)
    assert beat(a, b).match_over


def test_an_entrant_who_leaves_and_returns_has_their_place(world):
    host, (a, b, c) = open_tournament(world, "knockout", 3)
    a.session.quit()
    beat(b, c)
    assert host.session.tournament.entrants[0].member == 0
    again = world.client(a.session.name, "den")
    world.run(0.5)
    assert (again.session.entrant, again.calls) == (0, [2])
    assert beat(again, b).match_over


def test_a_bot_that_is_restarted_has_its_place_by_name(world):
    [host] = arrive(world, "host", tournament="round-robin", first_to=2)
    bot = world.client("Bot", "den", bot=True)
    ready(host, bot)
    beat(host, bot)
    bot.session.quit()
    world.run(1)
    assert beat(host, world.client("Bot", "den", bot=True)).wins in ([2, 0], [0, 2])


def test_points_go_by_place_and_a_round_does_not_wait_for_ever(world):
    host, (a, b, c) = open_tournament(world, "points", 3, rounds=3, call_seconds=10)
    beat(c, a, b)
    beat(a, b)
    b.send(m.SetReady(False))
    late = world.client("late", "den")
    assert ask(host, m.AddEntrant(late.session.id)) is None
    ready(a, late)
    assert ask(host, m.Start()) is None
    beat(late, a)
    assert [each.points for each in host.session.tournament.entrants] == [4, 3, 3, 2]
    assert podium(host) == names(a, c, b, late)


def test_a_round_for_points_is_played_again_without_one_who_is_withdrawn(world):
    host, (a, b, c) = open_tournament(world, "points", 3, rounds=1)
    world.run(4)
    assert ask(host, m.Withdraw(0)) is None
    assert b.round.result.called_off
    beat(b, c)
    assert podium(host) == names(b, c, a)


@pytest.mark.parametrize(
    ("ruling", "outcome"),
    [
        (m.AwardMatch(0, 3), ([0, 3], [1, 0], "over")),
        (m.Withdraw(0), ([0, 3], [1, 0], "over")),
        (m.ReplayMatch(0), ([0, 3], [0, 0], "called")),
        (m.UndoResult(0), ([0, 3], [0, 0], "called")),
    ],
    ids=repr,
)
def test_a_correction_calls_off_the_round_in_that_match_and_no_other(world, ruling, outcome):
    host, (a, b, _, d) = open_tournament(world, "knockout", 4, first_to=2)
    beat(a, d)
    ready(a, d)
    world.run(6)
    assert ask(b, ruling) == "not_host"
    assert ask(host, ruling) is None
    assert (a.round.result.called_off, a.round.saved, in_play(b)) == (True, None, True)
    assert matches(b)[0] == outcome


def test_undoing_the_final_takes_the_podium_back(world):
    host, (a, b) = open_tournament(world, "double-knockout", 2)
    for winner, loser in ((a, b), (b, a), (b, a)):
        beat(winner, loser)
    assert (host.session.tournament.finished, host.session.tournament.latest) == (True, 2)
    assert ask(host, m.UndoResult(1)) is None
    assert matches(a) == [([0, 1], [1, 0], "over"), ([0, 1], [0, 0], "called")]
    assert "later results cleared: 1" in heard(a)[-2]
    ask(host, m.AskTournaments())
    assert host.session.records.tournaments.tournaments == []


def test_a_late_arrival_is_entered_where_there_is_room(world):
    host, (a, _, _) = open_tournament(world, "knockout", 3)
    late, later = arrive(world, "late later")
    assert host.session.tournament.can_add
    assert ask(host, m.AddEntrant(late.session.id)) is None
    assert ask(host, m.AddEntrant(later.session.id)) == "tournament"
    assert beat(late, a).match_over


def test_a_guest_withdraws_only_themselves_and_not_to_escape_a_round(world):
    host, (a, b, _) = open_tournament(world, "knockout", 3)
    assert [ask(b, m.Withdraw(1)), ask(a, m.Withdraw(0))] == ["playing", None]
    assert host.session.tournament.entrants[0].withdrawn
    assert ask(host, m.AddEntrant(a.session.id)) is None
    assert not host.session.tournament.entrants[0].done


def test_the_format_stands_until_the_host_ends_the_tournament(world):
    host, (a, b, c) = open_tournament(world, "round-robin", 3)
    options = host.session.room.options
    assert ask(host, m.Configure(options.with_format("points"))) == "tournament"
    assert ask(host, m.SetHandicap(a.session.id, 50, 2)) is None
    assert ask(host, m.EndTournament()) is None
    assert host.session.tournament.finished
    assert not any(map(in_play, (a, b, c)))
    assert ask(host, m.Configure(options.with_format("open"))) is None
    assert (a.session.tournament, play_round(a, b, c).wins.count(1)) == (None, 1)


@pytest.mark.parametrize(
    "options",
    [{"tournament": "swiss"}, {"tournament": "knockout", "teams": True}, {"seeding": "age"}],
)
def test_a_tournament_that_cannot_be_played_is_refused(world, options):
    [ann] = arrive(world, "ann")
    assert ask(ann, m.Configure(m.RoomOptions(**options))) == "rules"


def test_bots_leave_the_podium_up_until_a_person_wants_another_tournament(world):
    options = m.RoomOptions(tournament="knockout")
    one, two = (world.client(name, "den", options=options, bot=True) for name in ("one", "two"))
    beat(one, two)
    first = one.session.room.tournament
    ready(one, two)
    world.run(5)
    assert one.session.room.tournament == first
    ready(world.client("ann", "den"))
    world.run(1)
    assert one.session.room.tournament != first


def test_standings_are_kept_with_their_replays_and_their_handicaps(world):
    host, (a, b) = open_tournament(world, "knockout", 2, first_to=2)
    beat(a, b)
    ask(host, m.SetHandicap(a.session.id, 50, 2))
    beat(a, b)
    play_round(*arrive(world, "cy dee", "attic"))
    reader = world.client("reader", None)
    ask(reader, m.AskTournaments())
    [past] = reader.session.records.tournaments.tournaments
    assert (past.room, past.format, past.podium) == ("den", "knockout", names(a, b))
    ask(reader, m.AskStandings(past.id))
    kept = reader.session.records.standings
    assert (kept.matches, kept.entrants[0].attack_percent) == (a.session.tournament.matches, 50)
    ask(reader, m.AskReplays(tournament=past.id))
    assert [(each.id, each.match) for each in reader.session.records.page.rounds] == [
        (2, 0),
        (1, 0),
    ]


def test_a_result_waits_for_a_slow_disk_only_a_moment(world, monkeypatch):
    _, (a, b) = open_tournament(world, "knockout", 2)
    world.run(3)
    monkeypatch.setattr(world.history, "record", lambda *arguments: None)
    top_out(b)
    world.run(0.2)
    assert a.round.result is None
    world.run(limits.RESULT_HOLD_SECONDS + 0.2)
    assert a.round.result.match_over


def test_winner_stays_until_someone_has_won_the_match(world):
    ann, bob, cy = arrive(world, "ann bob cy", winner_stays=True, first_to=2)
    beat(ann, bob)
    beat(bob, ann)
    assert seen(cy, "role") == {"ann": "seated", "bob": "seated", "cy": "queued"}
    assert beat(ann, bob).match_over
    assert seen(cy, "role") == {"ann": "seated", "cy": "seated", "bob": "queued"}
    assert beat(cy, ann).wins == [0, 1]

"""What a season counts, who may see it, and that its totals always follow from what is stored."""

import shutil
import subprocess
import sys
from contextlib import closing
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from tests.support.evenings import arrive, ask, beat
from tests.support.replays import GOLDEN, PLAYED_AT, made_up, owners_of
from tests.support.rooms import refusal
from tests.support.totals import counted_afresh, totals
from twinwell_protocol import messages as m
from twinwell_protocol.matches import Contender
from twinwell_protocol.rounds import Player
from twinwell_server import limits
from twinwell_server.history.store import Store
from twinwell_server.logic.ports import Filing, MatchPart, Merge, PlayersChange
from twinwell_server.logic.stored import OperatorCommand, StoredMatch, StoredRoom

HOUR = 3600
ROOM = StoredRoom(1, "main", m.RoomOptions(), [])
_match_ids = count(1)


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store", 0)) as store:
        yield store


def play(store, *players, at=0, match=False, **figures):
    """With `match`, it is a first to 1."""
    replay, part = replace(made_up(*players, **figures), played_at=PLAYED_AT + at), None
    if match:
        seats = enumerate(zip(replay.header.players, replay.placings, strict=True))
        contenders = {
            n: Contender(p.name, x.place, x.place == 1, team=p.team) for n, (p, x) in seats
        }
        part = MatchPart(StoredMatch(next(_match_ids), contenders, [1], True), 1, [*contenders])
    store.rounds.record(replay, owners_of(replay), True, Filing(ROOM, part=part))


def table(store, field, season=0):
    return {row.name: getattr(row, field) for row in store.seasons.report(0, season).table}


def rivals(store, name, season=0):
    found = store.seasons.player(0, table(store, "player", 1)[name], season)
    return {each.name: (each.matches, each.rounds, each.rounds_ever) for each in found.rivals}


def test_handicaps_count_in_the_table_but_set_no_record_and_move_no_rating(store):
    play(store, Player("ann", attack_percent=200), "bob", match=True, attack=90)
    assert table(store, "matches") == table(store, "rounds") == {"ann": (1, 0), "bob": (0, 1)}
    assert store.seasons.report(0).records[0].name == "bob"
    assert store.ladder.ratings() == {"ann": 1500, "bob": 1500}


def test_draws_and_beating_bots_count_for_nobody_but_their_matches_are_listed(store):
    bot = Player("Bot 1", bot=True)
    play(store, "ann", bot, match=True)
    play(store, "ann", "bob", places=[1, 1])
    play(store, Player("ann", 1), Player("bob", 1), replace(bot, team=2), places=[1, 1, 2])
    assert table(store, "rounds") == {}
    assert [each.line for each in store.seasons.report(0).matches] == ["ann beat Bot 1 1-0"]
    play(store, bot, "ann", "bob")
    assert table(store, "rounds") == {"ann": (0, 1), "bob": (0, 1)}
    assert rivals(store, "ann") == {"bob": ((0, 0), (1, 0), (1, 0))}


def test_streaks_end_with_a_loss_and_the_longest_is_a_record(store):
    for winner in "aaabab":
        play(store, *(("ann", "bob") if winner == "a" else ("bob", "ann")), match=True)
    play(store, "bob", "ann")
    assert table(store, "streak") == {"ann": 0, "bob": 1}
    assert table(store, "round_streak") == {"ann": 0, "bob": 2}
    records = {each.title: (each.name, each.figure) for each in store.seasons.report(0).records}
    assert records["Most matches in a row"] == ("ann", "3")


def test_records_are_of_rounds_that_are_long_enough(store):
    play(store, "ann", "bob", frames=600, attack=50)
    play(store, "ann", "bob", frames=3600, attack=40, pieces=120, garbage_cleared=20)
    records = [(each.title, each.figure) for each in store.seasons.report(0).records[:3]]
    assert records == [("Best APM", "40.0"), ("Best PPS", "2.00"), ("Best VS", "100.0")]


def test_a_new_season_starts_afresh_and_the_old_one_and_the_ratings_stay(store):
    play(store, "ann", "bob", match=True)
    ratings = store.ladder.ratings()
    store.seasons.start("Spring", PLAYED_AT + 10)
    assert (table(store, "rounds"), store.ladder.ratings()) == ({}, ratings)
    play(store, "bob", "ann", at=20)
    assert table(store, "rounds") == {"bob": (1, 0), "ann": (0, 1)}
    assert table(store, "matches", season=1) == {"ann": (1, 0), "bob": (0, 1)}
    assert store.seasons.named(1).ended_at == PLAYED_AT + 10
    assert rivals(store, "ann") == {"bob": ((0, 0), (0, 1), (1, 1))}


def test_a_players_trend_has_each_evening_which_may_run_past_midnight(store):
    for hours, attack in ((0, 10), (4, 30), (168, 50)):
        play(store, "ann", "bob", at=hours * HOUR, attack=attack)
    trend = store.seasons.player(0, table(store, "player")["ann"]).trend
    assert [(each.rounds, each.pace.apm) for each in trend] == [((2, 0), 20), ((1, 0), 50)]


def test_whoever_asks_is_in_the_table_however_far_down(store, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 1)
    play(store, "ann", "bob", "cy")
    assert [(x.rank, x.name) for x in store.seasons.report(0, 0, "CY").table] == [
        (1, "ann"),
        (3, "cy"),
    ]


def test_running_totals_equal_a_fresh_count_even_after_a_merge(store):
    random = Random(1)
    for number in range(60):
        players = random.sample(["ann", "bob", "cy", "dee", "ann2"], random.randint(2, 4))
        if not {"ann", "ann2"} <= {*players}:
            play(store, *players, at=number * HOUR, match=random.random() < 0.5, attack=number)
        if number == 30:
            store.seasons.start("", PLAYED_AT)
    store.players.change(PlayersChange(merges=[Merge("ann2", "ann")]), PLAYED_AT)
    assert "ann2" not in str(store.seasons.report(0))
    kept = totals(store)
    assert counted_afresh(store) == kept != [[], []]


def test_past_the_bound_on_rounds_their_matches_and_evenings_go_and_the_season_stays(
    store, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_STORED_ROUNDS", 2)
    play(store, "gone", "bob", match=True)
    for day in range(1, 6):
        play(store, "ann", "bob", at=day * 24 * HOUR, match=True)
    rows = {"matches": 2, "contenders": 4, "evenings": 2, "tallies": 6, "rivalries": 2}
    query = "SELECT count(*) FROM {}".format
    assert {each: store.database.execute(query(each)).fetchone()[0] for each in rows} == rows
    assert table(store, "matches") == {"ann": (5, 0), "bob": (0, 6)}


@pytest.mark.parametrize("schema", range(1, 6))
def test_rounds_of_older_schemas_count_and_no_match_is_invented(tmp_path, schema):
    shutil.copy(GOLDEN / f"history-{schema}.sqlite", tmp_path / "history.sqlite")
    with closing(Store(tmp_path, 0)) as store:
        season = store.seasons.report(0)
        rounds = {"ann": (2, 3), "ゆき": (2, 0), "bob": (1, 4), "dee": (1, 0)}
        assert table(store, "rounds") == rounds
        assert (season.matches, {*table(store, "matches").values()}) == ([], {(0, 0)})
        assert season.season.started_at == PLAYED_AT
        assert {row.pace.vs for row in season.table} == {None}
        assert len(store.evenings.report(0).rounds) == 6


def test_tournaments_of_a_release_give_their_titles(tmp_path):
    shutil.copy(GOLDEN.parent / "stored/0.2.0/server/history.sqlite", tmp_path)
    with closing(Store(tmp_path, 0)) as store:
        [(podium, scope)] = store.database.execute("SELECT podium, locked_in FROM tournaments")
        rows = store.seasons.report(scope or 0).table
        assert [row.name for row in rows if row.titles] == podium.split("\n")[:1]
        assert store.matches.latest(scope or 0, 10) == []


def test_the_operator_starts_seasons_beside_a_running_server(world):
    def new_season(*name):
        command = ["-m", "twinwell_server", "--data-dir", world.folder, "--new-season", *name]
        return subprocess.run([sys.executable, *command], capture_output=True, text=True)

    ann, bob = arrive(world, "ann bob")
    beat(ann, bob)
    assert new_season().stdout.startswith("Season 2 has begun")
    assert "at most 40 characters" in new_season("x" * 41).stderr
    assert new_season("Spring\x1b[31m  cup").returncode == 0
    beat(bob, ann)
    ask(ann, m.AskSeason())
    season = ann.session.records.season
    assert (season.season.id, "\x1b" in season.season.name) == (3, False)
    assert [(row.name, row.rounds) for row in season.table] == [("bob", (1, 0)), ("ann", (0, 1))]
    assert refusal(ann, m.AskSeason(4)) == "gone"


@pytest.fixture
def den(world):
    """Ann and bob have played a match in a locked room, and cy is in an open one."""
    options = m.RoomOptions(first_to=1)
    ann, bob = (world.client(x, "den", options=options, room_password="pw") for x in ("ann", "bob"))
    cy = world.client("cy")
    world.run(1)
    return ann, bob, cy, beat(ann, bob).match


def scope_of(world, key):
    with closing(Store(world.folder, 0)) as store:
        return store.links.scope_of(key)


def test_a_private_room_has_a_season_and_a_link_that_only_its_members_get(world, den):
    ann, bob, cy, match = den
    for client in (bob, cy):
        ask(client, m.AskSeason())
    ours, public = bob.session.records.season, cy.session.records.season
    assert ([row.name for row in ours.table], public.table, public.matches) == (
        ["ann", "bob"],
        [],
        [],
    )
    assert ours.results_key == ann.session.room.results_key != cy.session.room.results_key
    assert scope_of(world, public.results_key) == 0 != scope_of(world, ours.results_key)
    assert refusal(cy, m.AskMatchReport(match)) == "gone"
    assert refusal(cy, m.AskPlayerReport(ours.table[0].player)) == "gone"
    world.restart()
    world.run(3)
    assert ann.session.room.results_key == ours.results_key


@pytest.mark.parametrize("how", ["asked", "removed", "banned", "new password"])
def test_a_private_link_is_replaced_on_request_and_when_anyone_is_shut_out(world, den, how):
    ann, bob, _, match = den
    old = bob.session.room.results_key
    if how == "new password":
        ask(bob, m.Leave())
    request = {
        "asked": m.ReplaceResultsLink(),
        "removed": m.Kick(bob.session.id),
        "banned": m.Kick(bob.session.id, ban=True),
        "new password": m.Configure(ann.session.room.options, "other"),
    }[how]
    assert ask(ann, request) is None
    new = ann.session.room.results_key
    assert (scope_of(world, old), bool(scope_of(world, new))) == (None, True)
    assert ask(bob, m.AskMatchReport(match)) is None
    assert bob.session.records.match.results_key == (new if how == "asked" else "")


def test_a_match_that_was_begun_in_private_stays_private(world):
    ann, bob = arrive(world, "ann bob", first_to=2, unlisted=True)
    cy = world.client("cy")
    beat(ann, bob)
    ask(ann, m.Configure(m.RoomOptions(first_to=2)))
    assert refusal(cy, m.AskMatchReport(beat(ann, bob).match)) == "gone"
    ask(cy, m.AskSeason())
    season = cy.session.records.season
    assert (season.matches, season.table[0].rounds, season.table[0].matches) == ([], (1, 0), (0, 0))


def test_the_operator_replaces_the_servers_link(world):
    ann = world.client("ann")
    old = ann.session.room.results_key
    assert world.hub.run_command(OperatorCommand("new-results-link", []), world.now) == ""
    world.run(1)
    assert (scope_of(world, old), scope_of(world, ann.session.room.results_key)) == (None, 0)


def test_removing_someone_and_then_locking_replaces_the_link(world):
    ann, bob = arrive(world, "ann bob", unlisted=True)
    old = bob.session.room.results_key
    ask(ann, m.Kick(bob.session.id))
    ask(ann, m.Configure(ann.session.room.options, "pw"))
    assert scope_of(world, old) is None


@pytest.mark.parametrize(("first_to", "titles"), [(1, 1), (2, 0)])
def test_a_title_takes_a_finished_match_and_may_be_won_in_a_second_window(world, first_to, titles):
    world.client("ann", "attic")
    ann, bob = arrive(world, "ann bob", tournament="knockout", first_to=first_to)
    beat(ann, bob)
    ask(ann, m.EndTournament())
    ask(bob, m.AskSeason())
    assert {x.name: x.titles for x in bob.session.records.season.table} == {"ann": titles, "bob": 0}


def test_a_list_of_matches_has_both_of_two_large_teams(store):
    players = [Player(f"p{number}", 1 + number // 9) for number in range(18)]
    play(store, *players, places=[1] * 9 + [2] * 9, match=True)
    [match] = store.seasons.report(0).matches
    assert match.line == "p0 & p1 & p2 & others beat p9 & p10 & p11 & others 1-0"

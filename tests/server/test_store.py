"""Ratings, records and the replay files."""

from contextlib import closing
from random import Random

import pytest

from tests.support.replays import made_up, owners_of
from twinwell_protocol.replay import decode_replay, encode_replay
from twinwell_protocol.rounds import Player
from twinwell_server import limits
from twinwell_server.history.database import FILE_NAME
from twinwell_server.history.store import Store

TEAMS = [Player("ann", 1), Player("bob", 2), Player("cy", 1), Player("dee", 2)]
BULKY = made_up("ann", "bob", stream=Random(1).randbytes(5000))
BULK = len(encode_replay(BULKY))


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path, 3 * BULK)) as store:
        yield store


def record(store, *players, **figures):
    return keep(store, made_up(*players, **figures))


def keep(store, replay):
    return store.rounds.record(replay, owners_of(replay))


def changes(saved):
    return [after - before for _, before, after in saved.ratings]


def ladder(store, field, asker=""):
    return {rung.name: getattr(rung, field) for rung in store.ladder.top(asker).rungs}


def kept(folder):
    return sorted(int(path.stem) for path in folder.glob("replays/*"))


def test_a_duel_moves_both_ratings_from_1500_and_an_upset_moves_them_more(store):
    first = record(store, "ann", "bob")
    assert first.ratings == [(0, 1500, 1605), (1, 1500, 1395)]
    expected, upset = changes(record(store, "ann", "bob")), changes(record(store, "bob", "ann"))
    assert 0 < expected[0] < changes(first)[0] < upset[0]


def test_a_free_for_all_orders_the_changes_by_place(store):
    moved = changes(record(store, *"abcde", places=[2, 5, 1, 4, 3]))
    assert moved[2] > moved[0] > moved[4] > moved[3] > moved[1]
    assert moved[2] > 0 > moved[1]


def test_teammates_rise_and_fall_together_and_are_not_each_others_rivals(store):
    ann, bob, cy, dee = changes(record(store, *TEAMS, places=[2, 1, 2, 1]))
    assert ann == cy < 0 < bob == dee
    records = ladder(store, "head_to_head", "bob")
    assert records == {"ann": (1, 0), "bob": (0, 0), "cy": (1, 0), "dee": (0, 0)}


def test_a_draw_between_equals_is_no_win_and_moves_nothing(store):
    saved = record(store, "ann", "bob", places=[1, 1])
    assert (changes(saved), saved.head_to_head) == ([0, 0], (0, 0))
    assert ladder(store, "wins") == {"ann": 0, "bob": 0}


@pytest.mark.parametrize(
    "third", [Player("cy", bot=True), Player("cy", attack_percent=90), Player("cy", garbage_rows=1)]
)
def test_a_round_with_a_bot_or_a_handicap_counts_but_moves_no_rating(store, third):
    replay = made_up("ann", "bob", third)
    assert store.rounds.record(replay, [b"1", b"2", b"3"]).ratings == []
    assert set(ladder(store, "rating").values()) == {1500}
    assert (ladder(store, "rounds")["bob"], ladder(store, "wins")["ann"]) == (1, 1)


def test_the_ladder_finds_the_true_order_of_skill(store):
    chance, skills = Random(1), {"dee": 0, "ann": 3, "cy": 1, "bob": 2}
    for _ in range(60):
        names = chance.sample(sorted(skills), chance.choice([2, 3]))
        record(store, *sorted(names, key=lambda name: -chance.gauss(skills[name], 0.5)))
    assert ladder(store, "rank") == {"ann": 1, "bob": 2, "cy": 3, "dee": 4}
    assert all(len(r.trend) == 12 and r.trend[-1] == r.rating for r in store.ladder.top().rungs)


def test_the_unrated_come_last_and_the_asker_is_shown_wherever_they_stand(store):
    record(store, "cy", Player("bot", bot=True))
    record(store, "ann", "bob")
    assert [(r.rank, r.name) for r in store.ladder.top("CY", rungs=1).rungs] == [
        (1, "ann"),
        (3, "cy"),
    ]


def test_head_to_head_is_by_seat_and_counts_finishing_above_in_any_round(store):
    record(store, "ann", "bob")
    assert record(store, "cy", "ann", "bob").head_to_head is None
    assert record(store, "bob", "ann").head_to_head == (1, 2)
    assert ladder(store, "head_to_head", "ann") == {"ann": (0, 0), "bob": (2, 1), "cy": (0, 1)}


def test_bests_only_rise_and_leave_out_short_or_handicapped_rounds(store):
    record(store, "ann", "bob", pieces=90, attack=30, garbage_cleared=3)
    record(store, "ann", "bob", pieces=120, attack=10)
    record(store, "ann", "bob", pieces=900, attack=900, frames=19 * 60)
    record(store, Player("ann", attack_percent=400), "bob", pieces=900, attack=900)
    bests = [ladder(store, f"best_{what}")["ann"] for what in ("pps", "apm", "vs")]
    assert bests == [200, 3000, 5500]


@pytest.mark.parametrize("secret", [b"someone else's", b""])
def test_a_record_moves_only_for_the_holder_of_its_secret(store, secret):
    record(store, "ann", "bob")
    saved = store.rounds.record(made_up("bob", "ANN"), [b"bob", secret])
    assert (saved.ratings, saved.head_to_head) == ([], None)
    assert ladder(store, "rounds") == {"ann": 1, "bob": 2}


def test_a_released_name_and_its_record_go_to_the_next_to_play_under_it(store):
    record(store, "ann", "bob")
    assert (store.players.release("ANN"), store.players.release("cy")) == (True, False)
    assert store.rounds.record(made_up("Ann", "bob"), [b"new", b"bob"]).head_to_head == (2, 0)
    assert store.players.owners() == {"ann": b"new", "bob": b"bob"}


def test_past_rounds_come_newest_first_a_page_at_a_time(store, monkeypatch):
    monkeypatch.setattr(limits, "REPLAYS_PER_PAGE", 2)
    for _ in range(3):
        record(store, *"abcde", places=[5, 4, 3, 2, 1])
    pages = [store.rounds.page(before).rounds for before in (0, 2, 1)]
    assert [[past.id for past in page] for page in pages] == [[3, 2], [1], []]
    [past] = pages[1]
    assert (past.names, past.players, past.rules, past.frames) == (list("edcb"), 5, "modern", 3600)


def test_the_cap_deletes_the_oldest_replays_and_keeps_their_results(store, tmp_path):
    for _ in range(5):
        keep(store, BULKY)
    assert kept(tmp_path) == [3, 4, 5]
    assert [past.has_replay for past in store.rounds.page(0).rounds] == [True] * 3 + [False] * 2
    assert store.rounds.replay_chunk(1, 0).code == "gone"
    assert decode_replay(store.rounds.replay_chunk(5, 0).data) == BULKY


def test_a_replay_larger_than_the_cap_is_not_kept_and_costs_no_other(store, tmp_path):
    keep(store, BULKY)
    assert record(store, "ann", "bob", stream=Random(2).randbytes(40_000)).head_to_head == (2, 0)
    assert kept(tmp_path) == [1]


def test_a_cap_of_nothing_saves_no_new_replay_and_deletes_none(store, tmp_path):
    keep(store, BULKY)
    with closing(Store(tmp_path, 0)) as restarted:
        keep(restarted, BULKY)
    assert kept(tmp_path) == [1]


def test_reading_past_the_end_of_a_replay_gives_nothing(store):
    keep(store, BULKY)
    chunk = store.rounds.replay_chunk(1, 2**53 - 1)
    assert (chunk.size, chunk.data) == (BULK, b"")


def test_a_new_database_does_not_write_over_the_replays_of_the_old_one(store, tmp_path):
    keep(store, BULKY)
    store.close()
    (tmp_path / FILE_NAME).unlink()
    with closing(Store(tmp_path, 10**6)) as fresh:
        assert record(fresh, "cy", "dee").replay == 2
        assert fresh.rounds.replay_chunk(1, 0).code == "gone"  # it may have been a locked room's
    assert decode_replay((tmp_path / "replays" / "00000001.twr").read_bytes()) == BULKY

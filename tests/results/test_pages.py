"""What the results pages show, and to whom."""

import logging
import sqlite3
import time
from contextlib import closing

import pytest
import trio
from msgspec.structs import replace

from tests.support.evenings import arrive, beat
from tests.support.pages import GAME, Reader
from tests.support.past import DEN, MAIN, WEEK
from tests.support.rooms import world_in
from twinwell_protocol.daily import CheckedRun, day_at
from twinwell_protocol.formats import TOURNAMENTS
from twinwell_protocol.results_link import results_link
from twinwell_server import limits
from twinwell_server.history.database import FILE_NAME
from twinwell_server.results.site import ResultsSite

FOUR = ["ann", "bob", "cy", "di"]


@pytest.fixture
def reader(past, tmp_path):
    return Reader(tmp_path, past.store.links.key_of(0))


def play_everything(past, names):
    past.round(*names)
    past.match(names[:2], [0, 1, 0])
    past.store.seasons.start(names[0], past.now)
    past.now += WEEK
    past.round(*names, places=[1, 1, 3, 3], teams=[1, 1, 2, 2])
    past.match(names, [0, 2, 0])
    past.match([names[1], "bot"], [1, 1])
    return [past.tournament(format, names, first_to=1) for format in TOURNAMENTS]


def test_a_new_server_has_a_friendly_page(reader):
    assert reader.page().preview("title") == "Nothing has been played yet"
    assert "There is no table yet" in reader.page("season/").text


def test_a_match_that_was_really_played_is_on_its_page_with_its_replays(tmp_path):
    with world_in(tmp_path) as world:
        ann, bob = arrive(world, "ann bob", first_to=2)
        for winner, loser in ((bob, ann), (ann, bob), (bob, ann)):
            beat(winner, loser)
        reader = Reader(tmp_path, world.history.records.results_key)
        home = reader.page()
        assert home.preview("title") == "bob beat ann 2-1"
        [match] = (reader.page(link) for link in home.links if "/match/" in link)
        assert match.preview("title") == "bob beat ann 2-1"
        assert all(f"{score} · lasted" in match.text for score in ("1–0", "1–1", "2–1"))
        rounds = [link for link in match.links if "/round/" in link]
        assert [reader.get(f"{link}.twr")[0] for link in rounds] == [200] * 3


def test_an_evening_of_single_rounds_has_its_score_and_words_each_result(past, reader):
    past.round("ann", "bob")
    past.round("ann", "bob", "cy", "di", "ed", "flo")
    past.round("bob", "cy", places=[1, 1])
    past.round("ann", "di", "bob", "cy", places=[1, 1, 3, 3], teams=[1, 1, 2, 2])
    home = reader.page()
    assert home.preview("title") == "ann won 3 rounds, ahead of di with 1"
    lines = "ann beat bob, cy, di and 2 others", "A draw: bob and cy", "ann and di beat bob and cy"
    assert all(line in home.text for line in lines)


def test_a_players_page_has_their_rank_in_the_seasons_table(past, reader):
    names = [f"p{number}" for number in range(12)]
    for _ in range(10):
        past.round(*past.chance.sample(names, 3))
        past.match(past.chance.sample(names, 2), past.chance.choice([[0], [0, 1, 0]]))
    for row in past.store.seasons.table(0, 1):
        title = reader.page(f"player/{row.player}").preview("title")
        assert title == f"{row.name} is number {row.rank} in Season 1"


def test_the_public_home_has_todays_daily(past, reader, tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: past.now)
    for days_ago, name in enumerate(("<b>ann", "bob")):
        past.store.daily.enter(day_at(past.now) - days_ago, name, b"x", CheckedRun(3690, 99, b""))
    assert "1 <b>ann 1:01.50 99 1 player so far" in reader.page().text
    past.round("cy", "di")
    assert "1 <b>ann 1:01.50 99 1 player so far" in reader.page().text
    past.store.rooms.keep(DEN, past.now)
    assert "daily" not in Reader(tmp_path, DEN.results_key).page().text


def test_bots_are_listed_but_are_in_no_table(past, reader):
    past.match(["bot 1", "bot 2"], [1, 1])
    past.match(["ann", "bot 2"], [0, 1], first_to=3)
    home = reader.page()
    assert home.preview("title") == "bot 2 beat bot 1 2-0"
    assert "unfinished" in home.text
    assert not [link for link in reader.crawl() if "/player/" in link]


@pytest.mark.parametrize("format", TOURNAMENTS)
def test_a_tournament_shows_while_under_way_and_when_over(past, reader, format):
    link = f"tournament/{past.tournament(format, FOUR, most_rounds=3)}"
    assert reader.home + link in reader.page().links
    assert "is under way" in reader.page(link).preview("title")
    page = reader.page(f"tournament/{past.tournament(format, FOUR)}")
    [finished] = past.store.evenings.report(0).tournaments
    assert page.preview("title").startswith(f"{finished.podium[0]} won the ")
    assert reader.page().preview("title") == page.preview("title")
    stored = past.store.matches.of_tournament(0, finished.id).values()
    assert {f"{reader.home}match/{id}" for id in stored} <= {*page.links}


def test_a_long_evening_and_a_long_season_go_on_over_more_pages(past, reader, monkeypatch):
    monkeypatch.setattr(limits, "EVENINGS_PER_PAGE", 2)
    for _ in range(3):
        past.now += WEEK
        past.round("ann", "bob")
    last = max(past.round("ann", "bob") for _ in range(limits.MATCHES_PER_PAGE))
    pages = reader.crawl()
    assert {f"{reader.home}round/{id}" for id in range(1, last + 1)} <= {*pages}
    assert f"{reader.home}evening/1" in pages[f"{reader.home}season/1?page=1"].links
    assert reader.page("?download").text.count("ann beat bob") == limits.MATCHES_PER_PAGE + 1


def test_names_stay_text_and_never_reorder_what_is_beside_them(past, reader):
    names = ["<script>x()", "\"><img src='y", "שרה", "</title>&lt;{{7}}"]
    past.room = replace(MAIN, name="</svg><i>غرفة")
    play_everything(past, names)
    pages = {link: page for link, page in reader.crawl().items() if "/round/" not in link}
    seen = set()
    for link, page in pages.items():
        assert not {"script", "img", "i"} & {tag for tag, _ in page.elements}, link
        assert not [each for _, each in page.elements if "src" in each], link
        for tag, text in page.texts:
            seen.update(name for name in names if tag == "bdi" and name == text)
        outside = [text for tag, text in page.texts if tag != "bdi"]
        outside += [value or "" for _, each in page.elements for value in each.values()]
        for text in outside:
            for name in ("שרה", past.room.name):
                assert name not in text.replace(f"\u2068{name}\u2069", ""), link
    assert seen == {*names}
    titles = {page.preview("title") for page in pages.values()}
    assert f"{names[0]} beat {names[1]} 2-1" in titles
    kinds = {link.removeprefix(reader.home).partition("/")[0] for link in pages}
    assert kinds == {"", "evening", "match", "tournament", "season", "player"}


def test_a_saved_file_stands_alone_with_its_matches_and_brackets(past, reader):
    tournaments = play_everything(past, FOUR)
    key = past.store.links.key_of(0)
    for link, file in reader.crawl().items():
        if "download" in link:
            assert key not in file.source
            ids = {f"#{each['id']}" for _, each in file.elements if "id" in each}
            assert {*file.links} <= ids, link
    matches = past.store.evenings.report(0).matches
    parts = {f"#tournament-{id}" for id in tournaments} | {f"#match-{x.id}" for x in matches}
    assert parts <= {*reader.page("?download").links}


def test_no_id_leads_out_of_a_links_own_rooms(past, reader, tmp_path):
    paths = {}
    for room, names in ((MAIN, FOUR), (DEN, ["secret1", "secret2", "secret3", "ann"])):
        past.room = room
        paths[room.name] = [
            f"round/{past.round(*names)}.twr",
            f"match/{past.match(names[:2], [0, 0])}",
            f"tournament/{past.tournament('knockout', names)}",
            f"tournament/{past.tournament('points', names, most_rounds=2)}",
            f"evening/{past.store.evenings.report(room.scope).span.id}",
            *(
                f"player/{row.player}"
                for row in past.store.seasons.table(room.scope, 1)
                if row.name != "ann"
            ),
        ]
    member = Reader(tmp_path, DEN.results_key)
    for who, own, other, word in (
        (reader, "main", "den", "secret"),
        (member, "den", "main", "bob"),
    ):
        assert {who.get(path)[0] for path in paths[own][1:]} == {200}
        assert {who.get(path)[0] for path in paths[other]} == {404}
        assert {who.get(f"{path}?download")[0] for path in paths[other]} == {404}
        assert not [link for link, page in who.crawl().items() if word in page.source]


def test_a_round_that_cannot_be_had_says_why(past, reader):
    past.store.replays.path_of(past.round("ann", "bob")).unlink()
    assert reader.get("round/1?t=5") == (200, b"the game")
    assert reader.get("round/1.twr") == (410, b"The server no longer keeps this round's replay.\n")
    assert reader.get("round/2.twr") == (404, b"This link has no such round.\n")


@pytest.mark.parametrize(
    "path",
    [
        *("match/", "match/-1", "match/1/2", "player/%31", "nothing", "round/", "round/x.twr"),
        *(f"evening/{10**30}", f"round/{10**30}.twr", "?page=x", "?page=-1", "../x", "season/9"),
    ],
)
def test_a_path_that_names_nothing_is_not_found(past, reader, path):
    past.round("ann", "bob")
    assert reader.get(path)[0] == 404


def test_a_database_that_is_locked_missing_or_damaged_is_a_refusal(past, reader, tmp_path, caplog):
    past.round("ann", "bob")
    past.store.database.execute("BEGIN IMMEDIATE")
    assert reader.get()[0] == 200
    past.store.close()
    path, refusal = tmp_path / FILE_NAME, b"The server cannot read its history."
    kept = path.read_bytes()
    with closing(sqlite3.connect(path)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        answers = [reader.get()]
    for spoil in (path.unlink, path.touch, lambda: path.write_bytes(b"not a database" * 99)):
        spoil()
        answers.append(reader.get())
    assert [(status, body.startswith(refusal)) for status, body in answers] == [(503, True)] * 4
    assert {(x.levelno, x.exc_info) for x in caplog.records} == {(logging.ERROR, None)}
    path.write_bytes(kept)
    assert "ann beat bob" in reader.page().text


@pytest.fixture
def ask(reader, monkeypatch, mock_clock):
    """All at once, by their addresses. Returns the statuses in order."""
    monkeypatch.setattr(limits, "PAGE_RATE_FROM_ADDRESS", (1.0, 3))
    monkeypatch.setattr(limits, "PAGE_RATE", (1.0, 6))
    monkeypatch.setattr(limits, "PAGE_SECONDS", 60.0)
    site = ResultsSite(reader.folder, lambda *_: GAME)

    async def ask(guests, target=reader.home):
        statuses = []

        async def one(guest):
            statuses.append((await site.answer(target, "", guest)).status)

        async with trio.open_nursery() as nursery:
            for guest in guests:
                nursery.start_soon(one, guest)
        return sorted(statuses)

    return ask


async def test_pages_are_limited_by_address_and_in_all_but_not_by_wrong_keys(ask, mock_clock):
    assert await ask("aaaa") == [200, 200, 200, 429]
    for stranger in "uvwxyz":
        assert await ask(stranger, results_link("", "wrong")) == [404]
    assert await ask("bcde") == [200, 200, 200, 503]
    mock_clock.jump(1)
    assert await ask("a") == [200]


async def test_only_so_many_wait_for_the_thread(ask, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING_PAGES", 2)
    assert await ask("abcde") == [200, 200, 200, 503, 503]


@pytest.mark.posix  # Windows counts a thread's time in steps that are longer than a page takes
async def test_a_costly_page_counts_as_many(ask, monkeypatch, reader):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 1e-9)
    assert await ask("aaa", f"{reader.home}season/") == [200, 429, 429]

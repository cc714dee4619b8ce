"""Checking the results pages, and so the history, against what the players were told."""

import re
from collections import defaultdict

from tests.support.pages import Reader
from twinwell_protocol.replay import SUFFIX, decode_replay
from twinwell_protocol.rounds import winners


def check_results(world, shown, player_of=str):
    """Returns how many pages it read.

    `shown` has the client that was shown each round, and `player_of` says whom a name counts for.
    """
    reader = Reader(world.folder, world.history.records.results_key)
    pages = reader.crawl()
    links = [link for link in pages if "/round/" in link]
    replays = {link: decode_replay(reader.get(link + SUFFIX)[1]) for link in links}
    by_seed = {replay.header.seed: replay for replay in replays.values()}
    assert len(by_seed) == len(replays), "a round is there twice"
    assert len(replays) == len([*world.folder.glob("replays/*.twr")]), "a round is on no page"
    told = defaultdict(dict)  # results, by match and seed
    for live, client in shown.items():
        if live:
            live.follow(client.now)
            assert not live.fault
        if live and live.result:
            saved = by_seed.get(live.header.seed)
            assert saved, "a round was announced, and then lost"
            assert live.replay(live.result).streams == saved.streams
            assert live.result.placings == saved.placings
            told[live.result.match][live.header.seed] = live.result
    matches = {id: page for link, page in pages.items() if (id := _id_of("match", link))}
    assert told.keys() - {0} <= matches.keys(), "a match is on no page"
    for id, page in matches.items():
        rounds = [replays[link] for link in page.links if link in replays]
        assert told[id].keys() <= {replay.header.seed for replay in rounds}
        check_match_page(page, rounds, player_of)
    over = (x for x in matches.values() if not x.preview("title").startswith("Unfinished"))
    games = (
        [(score[0][0], dict(score)) for score in map(_score_on, over)],
        [
            (player_of(winner_of(x)), [player_of(each.name) for each in x.header.players])
            for x in replays.values()
        ],
    )
    for link, page in pages.items():
        if _id_of("player", link):
            _check_player(page, games, world.history.records.has_record)
    return len(pages)


def winner_of(replay):
    """Empty for a draw."""
    seats = winners(replay.header, replay.placings)
    return replay.header.players[seats[0]].name if seats else ""


def _id_of(kind, link):
    return int(found[1]) if (found := re.search(rf"/{kind}/(\d+)$", link)) else 0


def _score_on(page):
    rows = re.findall(r"<bdi>([^<]*)</bdi></a></th><td><b>(\d+)</b>", page.source)
    return [(name, int(wins)) for name, wins in rows]


def check_match_page(page, rounds, player_of=str):
    """A guest who became a player has their own row only if that player has one too."""
    won_by = [player_of(winner_of(replay)) for replay in rounds]
    listed = re.findall(r'class="grow">(?:A draw|<b><bdi>(.*?)</bdi>)', page.source)
    assert [*map(player_of, listed)] == won_by, f"the winners were {won_by}, not {listed}"
    score = _score_on(page)
    assert all(player_of(name) in dict(score) for name, _ in score), f"a window is named: {score}"
    credited = [player_of(name) for name, wins in score for _ in range(wins)]
    assert sorted(credited) == sorted(filter(None, won_by)), f"{score} is not the score of {won_by}"


def _check_player(page, games, has_record):
    """Each game is its winner and its players. It counts if two of them have records."""
    [name] = re.findall(r"<h1><bdi>(.*?)</bdi>", page.source)
    tallies = []
    for each in games:
        theirs = [(won, names) for won, names in each if won and name in names]
        wins = [won == name for won, names in theirs if len([*filter(has_record, names)]) > 1]
        tallies += wins.count(True), wins.count(False)
    expected = "Matches {}-{}, rounds {}-{}".format(*tallies)
    assert page.preview("description") == expected, (name, page.preview("description"), expected)

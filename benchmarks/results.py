"""The results pages on large histories, and a round's relays while they are fetched.

    python -m benchmarks.results [--rounds N] [--seconds N]

Each history is written by SQL in schema 5 and migrated, and then most of its rounds are made into
matches. The exit status is 1 if a target is missed.
"""

import argparse
import gc
import itertools
import multiprocessing
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.playback import Stage
from benchmarks.recording import record_duels
from tests.support.past import Past
from tests.support.web import get, web_server
from twinwell_protocol.limits import MAX_ENTRANTS
from twinwell_protocol.results_link import results_link
from twinwell_server import limits
from twinwell_server.history.database import FILE_NAME, open_database
from twinwell_server.history.migrations import MIGRATIONS
from twinwell_server.history.store import Store
from twinwell_server.history.tallies import count_matches

MOST_MILLISECONDS = 100
MOST_P99_RATIO = 2
REGULARS = 12
_READS, _SAVES, _DUELS, _TURN_SECONDS, _GUESTS = 5, 50, 5, 2, 8

# Five rounds in a row have the same two players, of whom the first is always a regular. An evening
# has 100 rounds, but the last has a tenth of them all.
_ROUNDS = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {players})
INSERT INTO players (id, name_key, name, owner, mu, sigma)
SELECT i, 'player' || i, 'player' || i, CAST('player' || i AS BLOB), 25, 8 FROM n;
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT {rounds})
INSERT INTO rounds (id, played_at, frames, rules, rated, replay_bytes)
SELECT i + 1, 900000000 + CASE WHEN i < {rounds} * 0.9 THEN i / 100 * 86400 + i % 100 * 90
    ELSE {rounds} * 864 + i * 86400 / {rounds} END, 2000 + i * 37 % 5000, 'modern', 1,
    i % 4 = 0 FROM n;
INSERT INTO results SELECT id, seat, who, 'player' || who, 0, 1 + (seat + (id % 5 % 2)) % 2,
    frames, 0, frames / 35, 40, frames / (80 + id % 60)
FROM (SELECT *, 1 + CASE WHEN seat THEN anyone ELSE (regular + (regular = anyone)) % 12 END AS who
    FROM (SELECT *, (id - 1) / 5 % {players} AS anyone, (id - 1) / 35 % 12 AS regular FROM rounds)
    CROSS JOIN (SELECT 0 AS seat UNION SELECT 1));
"""
_MATCHES = """
UPDATE rounds SET in_match = (id + 4) / 5, nth = 1 + (id - 1) % 5 WHERE (id + 4) / 5 % 5 != 3;
UPDATE results SET member = seat;
INSERT INTO matches SELECT NULL, in_match, 0, 1, evening, 'main', played_at, 1, '', 3, 1, 0, NULL
FROM rounds WHERE in_match AND nth = 5 ORDER BY id;
INSERT INTO contenders SELECT in_match, seat, name, place, 4 - place, 0, 0, 0, player
FROM rounds JOIN results ON round = id WHERE in_match AND nth = 5;
"""


def build(folder: Path, rounds: int, players: int) -> tuple[float, dict[str, str]]:
    """Returns the migration's seconds, and the path of each page to time."""
    with closing(open_database(folder / FILE_NAME, MIGRATIONS[:5])) as old:
        old.executescript(f"BEGIN; {_ROUNDS.format(rounds=rounds, players=players)} COMMIT")
    started = time.perf_counter()
    with closing(Store(folder, 10**9)) as store:
        seconds = time.perf_counter() - started
        store.database.executescript(f"PRAGMA synchronous = OFF; BEGIN; {_MATCHES} COMMIT")
        with store.database.writing() as database:
            count_matches(database, "1")
        huge = store.evenings.report(0).span
        past = Past(store, huge.ended_at + limits.EVENING_SECONDS)
        names = [f"player{number}" for number in range(1, MAX_ENTRANTS + 1)]
        last_page = rounds // 50 // limits.MATCHES_PER_PAGE - 1  # a fifth are in no match
        pages = {
            "A first to 7": f"match/{past.match(names[:2], [0, 1] * 6 + [0])}",
            "A knockout of 12": f"tournament/{past.tournament('knockout', names[:REGULARS])}",
            "The latest evening": "",
            "An evening of 100 rounds": "evening/3",
            "The same, saved with its matches": "evening/3?download",
            "The evening with a tenth of all rounds": f"evening/{huge.id}",
            "Its last page": f"evening/{huge.id}?page={last_page}",
            "The season": "season/",
            "A regular": "player/1",
            "The last in the table": f"player/{last_in_the_table(store)}",
        }
        home = results_link("", store.links.key_of(0))
    return seconds, {title: home + path for title, path in pages.items()}


def last_in_the_table(store: Store) -> int:
    query = "SELECT player FROM tallies WHERE evening = 0 ORDER BY matches_won, rounds_won LIMIT 1"
    return store.database.execute(query).fetchone()[0]


def milliseconds(act, times: int) -> float:
    found = []
    for _ in range(times):
        started = time.perf_counter()
        act()
        found.append(1000 * (time.perf_counter() - started))
    return statistics.median(found)


def fetch(port: int, path: str, guest: int) -> int:
    """As through a proxy, so that each guest has the limit of an address."""
    headers = {"X-Forwarded-For": f"192.0.2.{guest}", "Accept-Encoding": "gzip"}
    return get(port, path, **headers).status


def time_pages(port: int, pages: dict[str, str]) -> dict[str, float]:
    guests = itertools.count(100)

    def read(path: str) -> None:
        assert fetch(port, path, next(guests)) == 200, path

    return {title: milliseconds(lambda p=path: read(p), _READS) for title, path in pages.items()}


def time_saves(folder: Path) -> float:
    with closing(Store(folder, 10**9)) as store:
        past = Past(store, store.evenings.report(0).span.ended_at)
        past.chance.seed(2)  # for matches that are new
        return milliseconds(lambda: past.match(["player1", "player2"], [0]), _SAVES)


def fetch_past_the_limit(port: int, paths: list[str], loud, statuses) -> None:
    """The limit refills in the quiet turns too, so a loud one gets twice its rate."""
    for number, path in enumerate(itertools.cycle(paths)):
        loud.wait()
        due = time.monotonic() + 1 / (3 * limits.PAGE_RATE[0])
        statuses.put(fetch(port, path, number % _GUESTS))
        time.sleep(max(0, due - time.monotonic()))


def time_relays(port: int, paths: list[str], recordings, seconds: int) -> bool:
    """Loud and quiet take turns, so that the machine's other work falls on both alike."""
    for number, path in zip(range(10 * limits.PAGE_RATE[1]), itertools.cycle(paths)):
        if fetch(port, path, number % _GUESTS) != 200:
            break  # the burst is spent
    loud, statuses = multiprocessing.Event(), multiprocessing.Queue()
    reader = multiprocessing.Process(
        target=fetch_past_the_limit, args=(port, paths, loud, statuses), daemon=True
    )
    reader.start()
    delays: dict[bool, list[float]] = {False: [], True: []}
    with closing(Stage(port, recordings)) as stage:
        gc.disable()  # the feeder's own pauses would be counted against the server
        for _ in range(_DUELS):
            stage.add_duel()
        stage.begin()
        stage.run(5)
        for noisy in [True, False] * (seconds // (2 * _TURN_SECONDS)):
            (loud.set if noisy else loud.clear)()
            stage.delays = delays[noisy]
            stage.run(_TURN_SECONDS)
        gc.enable()
    answers = Counter(statuses.get() for _ in range(statuses.qsize()))
    survived = reader.is_alive() and not stage.dropped
    reader.kill()
    p99 = {}
    for noisy, found in delays.items():
        cuts = [1000 * cut for cut in statistics.quantiles(found, n=100)]
        p99[noisy], what = cuts[98], "while pages are fetched" if noisy else "quiet"
        print(f"{what}: {len(found)} relays, median {cuts[49]:.2f} ms, p99 {cuts[98]:.2f}")
    print(f"{answers.pop(200, 0)} pages were served, and {answers.total()} refused")
    return survived and p99[True] <= MOST_P99_RATIO * p99[False]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=100_000, help="and ten times as many")
    parser.add_argument("--seconds", type=int, default=60, help="of quiet and pages together")
    options = parser.parse_args()
    sizes = options.rounds, 10 * options.rounds
    shapes = [(rounds, players) for rounds in sizes for players in (REGULARS, rounds // 20)]
    rows: dict[str, list[float]] = {}
    program = [sys.executable, "-m", "benchmarks.recording"]
    with tempfile.TemporaryDirectory() as root:
        folders = [Path(tempfile.mkdtemp(dir=root)) for _ in shapes]
        with ProcessPoolExecutor(2) as pool:
            builds = [
                pool.submit(build, folder, *x) for folder, x in zip(folders, shapes, strict=True)
            ]
            recordings = pool.submit(record_duels).result()
        for folder, built in zip(folders, builds, strict=True):
            seconds, pages = built.result()
            others = {"Saving a round": time_saves(folder), "Migrating, in seconds": seconds}
            with web_server(folder, "--trusted-proxy", "127.0.0.1", program=program) as server:
                for title, figure in (time_pages(server.port, pages) | others).items():
                    rows.setdefault(title, []).append(figure)
                if folder == folders[-1]:
                    kept_up = time_relays(
                        server.port, [*pages.values()], recordings, options.seconds
                    )
    print("| Milliseconds |", *(f"{n:,} rounds, {players:,} players |" for n, players in shapes))
    for title, figures in rows.items():
        print(f"| {title} |", *(f"{figure:.1f} |" for figure in figures))
    sys.exit(not kept_up or max(max(rows[title]) for title in pages) > MOST_MILLISECONDS)


if __name__ == "__main__":
    main()

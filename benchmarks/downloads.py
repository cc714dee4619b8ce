"""Duels on the real server, with and without guests who all download the page at once.

    python -m benchmarks.downloads [--guests N] [--visits N] [--seconds N]

A relay is timed as in `benchmarks.load`. The exit status is 1 if the guests disturb the rounds.
"""

import argparse
import gc
import json
import multiprocessing
import os
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

from benchmarks.gauge import Gauge
from benchmarks.playback import Stage
from benchmarks.recording import record_duels
from tests.support.web import get, web_server

MOST_P99_MS = 1000 / 60  # a frame
_DUELS = 20  # the downloads are soon over, and a percentile needs many relays
_WARM_UP_SECONDS = 5


def first_visit_urls(port: int) -> list[str]:
    own = re.findall(r'"(/[^"]+/page\.[a-z]+)"', get(port).body.decode())
    manifest = own[0].rpartition("/")[0] + "/manifest.json"
    files = json.loads(get(port, manifest).body)["files"].values()
    return ["/", *own, manifest, *(file["url"] for file in files)]


def download(port: int, urls: list[str], guests: int, visits: int) -> None:
    def visit(_: int) -> None:
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as browser:
            for url in urls * visits:
                browser.request("GET", url, headers={"Accept-Encoding": "gzip"})
                response = browser.getresponse()
                assert response.read()
                assert response.status == 200

    if hasattr(os, "nice"):
        os.nice(19)  # real guests would not take the players' core
    with ThreadPoolExecutor(guests) as pool:
        list(pool.map(visit, range(guests)))


def report(label: str, stage: Stage) -> float:
    cuts = [1000 * cut for cut in statistics.quantiles(stage.delays, n=100, method="inclusive")]
    worst = 1000 * max(stage.delays)
    print(f"{label:12}{len(stage.delays):7}{cuts[49]:8.2f}{cuts[98]:8.2f}{worst:10.2f}")
    stage.delays.clear()
    return cuts[98]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--guests", type=int, default=12)
    parser.add_argument("--visits", type=int, default=3, help="uncached, by each guest")
    parser.add_argument("--seconds", type=float, default=5, help="to measure with no guests")
    options = parser.parse_args()
    recordings = record_duels()
    gc.disable()
    with (
        tempfile.TemporaryDirectory() as folder,
        web_server(folder, program=[sys.executable, "-m", "benchmarks.recording"]) as server,
        closing(Stage(server.port, recordings)) as stage,
    ):
        Gauge(server).confine_to_one_core()
        urls = first_visit_urls(server.port)
        size = sum(len(get(server.port, url, accept_encoding="gzip").body) for url in urls)
        for _ in range(_DUELS):
            stage.add_duel()
        stage.begin()
        stage.run(_WARM_UP_SECONDS)
        stage.delays.clear()
        print("             relays  p50 ms  p99 ms  worst ms")
        stage.run(options.seconds)
        report("no guests", stage)
        work = server.port, urls, options.guests, options.visits
        guests = multiprocessing.Process(target=download, args=work)
        started = time.monotonic()
        guests.start()
        while guests.is_alive():
            stage.run(0.02)
        p99 = report(f"{options.guests} guests", stage)
    megabytes, seconds = size / 1e6, time.monotonic() - started
    speed = megabytes * options.guests * options.visits / seconds
    print(f"a first visit is {megabytes:.2f} MB; they took {speed:.0f} MB a second between them")
    sys.exit(bool(guests.exitcode or stage.dropped or p99 > MOST_P99_MS))


if __name__ == "__main__":
    main()

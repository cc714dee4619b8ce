"""The soak's reader of the results pages, who follows their links over HTTP."""

import json
from collections import Counter, defaultdict
from functools import partial
from http import HTTPStatus
from random import Random

import trio

from tests.support.pages import Html
from tests.support.processes import Server
from tests.support.told_results import check_match_page
from tests.support.web import get
from twinwell_client.net.round import LiveRound
from twinwell_protocol.replay import SUFFIX, decode_replay
from twinwell_protocol.results_link import PREFIX, results_link
from twinwell_server.limits import PAGE_RATE_FROM_ADDRESS

_PAUSE_SECONDS = 5 / PAGE_RATE_FROM_ADDRESS[0]  # since a slow page counts as several


class PageReader:
    def __init__(self, server: Server, counts: Counter) -> None:
        self._port, self._counts = server.port, counts
        link = json.loads(server.operate("--results", "--json").stdout)["link"]
        self._key = link.partition(PREFIX)[2].strip("/")
        self._home = results_link("", self._key)

    async def browse(self) -> None:
        """Each step picks a kind of link first, so that the rarer pages are read too."""
        random, link = Random(0), self._home
        while True:
            by_kind = defaultdict(list)
            for each in await self._links_on(link):
                if each.startswith(self._home) and "download" not in each:
                    by_kind[self._kind_of(each)].append(each)
            link = random.choice(random.choice([*by_kind.values()] or [[self._home]]))
            await trio.sleep(_PAUSE_SECONDS)

    async def check_match(self, rounds: list[LiveRound]) -> None:
        """One that has just ended is listed once, with the rounds that its players were told of."""
        link = results_link("", self._key, "match", rounds[0].result.match)
        assert (await self._links_on(self._home)).count(link) == 1, "a match is not listed once"
        page = Html(await self._read(link))
        files = [await self._read(each + SUFFIX) for each in page.links if "/round/" in each]
        told = [live.replay(live.result) for live in rounds]
        assert [decode_replay(file).streams for file in files] == [each.streams for each in told]
        check_match_page(page, told)

    async def _links_on(self, link: str) -> list[str]:
        body = await self._read(link)
        if self._kind_of(link) == "round":  # the game's own page, which then asks for the file
            decode_replay(await self._read(link + SUFFIX))
        return Html(body).links

    async def _read(self, link: str) -> bytes:
        fetch = partial(trio.to_thread.run_sync, get, self._port, link)
        while (response := await fetch()).status == HTTPStatus.TOO_MANY_REQUESTS:
            self._counts["pages put off"] += 1
            await trio.sleep(int(response.getheader("Retry-After")))
        assert response.status == HTTPStatus.OK, (link, response.status, response.body)
        kind = "replay files" if link.endswith(SUFFIX) else f"{self._kind_of(link)} pages"
        self._counts[kind] += 1
        return response.body

    def _kind_of(self, link: str) -> str:
        return link.removeprefix(self._home).partition("/")[0] or "evening"

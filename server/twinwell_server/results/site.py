"""What is served under a results link. It reads on its own thread, so no save waits for a page."""

import logging
import re
import sqlite3
from contextlib import closing
from http import HTTPStatus
from pathlib import Path

import trio

from twinwell_protocol.replay import SUFFIX
from twinwell_protocol.results_link import PREFIX

from .. import limits
from ..bucket import Bucket, Buckets
from ..errors import StartupError
from ..history.database import FILE_NAME, glance_at
from ..history.store import Store
from ..transport.response import Body, Response, Site

log = logging.getLogger(__name__)

_PATH = re.compile(rf"{PREFIX}(?P<key>[^/]*)/?(?P<page>.*?)/?")
_ROUND = re.compile(rf"round/(?P<id>[0-9]{{1,18}})(?P<file>{re.escape(SUFFIX)})?")
_PRIVATE = {
    "Cache-Control": "private, no-store, no-transform",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
}
_BAD_KEY = "This link is mistyped, or it has been replaced. Ask for the new one."


def _refusal(status: HTTPStatus, why: str) -> Response:
    return Response.refusal(status, why, _PRIVATE)


def _later(status: HTTPStatus, why: str) -> Response:
    retry = dict.fromkeys(("Retry-After", "Refresh"), str(limits.HTTP_RETRY_SECONDS))
    return Response.refusal(status, f"{why} Try again in a moment.", _PRIVATE | retry)


class ResultsSite:
    def __init__(self, folder: Path, game: Site) -> None:
        self._folder, self._game = folder, game
        self._thread = trio.CapacityLimiter(1)
        self._waiting = 0
        self._by_address = Buckets(*limits.PAGE_RATE_FROM_ADDRESS)
        self._in_all = Bucket(*limits.PAGE_RATE)
        self._warnings = Bucket(*limits.WARNING_RATE)

    async def answer(self, target: str, origin: str, guest: str) -> Response:
        now = trio.current_time()
        if not self._by_address.of(guest, now).take(now):
            return _later(
                HTTPStatus.TOO_MANY_REQUESTS, "Your address has asked for too many pages."
            )
        if self._waiting >= limits.MAX_WAITING_PAGES or not self._in_all.take(now):
            return _later(HTTPStatus.SERVICE_UNAVAILABLE, "Too many pages are being asked for.")
        self._waiting += 1
        try:
            response = await trio.to_thread.run_sync(self._read, target, limiter=self._thread)
        except (OSError, sqlite3.Error, StartupError) as error:
            if self._warnings.take(now):
                log.error("the results pages cannot read the history: %s", error)
            return _later(HTTPStatus.SERVICE_UNAVAILABLE, "The server cannot read its history.")
        finally:
            self._waiting -= 1
        return response or self._game(f"/?{target.partition('?')[2]}", origin)

    def _read(self, target: str) -> Response | None:
        """None stands for the game's own page, which shows a replay."""
        path = _PATH.fullmatch(target.partition("?")[0])
        assert path
        database = glance_at(self._folder / FILE_NAME)
        with closing(Store(self._folder, 0, database=database)) as store:
            if (scope := store.links.scope_of(path["key"])) is None:
                return _refusal(HTTPStatus.NOT_FOUND, _BAD_KEY)
            if round := _ROUND.fullmatch(path["page"]):
                return _replay(store, scope, int(round["id"])) if round["file"] else None
            return _refusal(HTTPStatus.NOT_FOUND, "This link has no such page.")


def _replay(store: Store, scope: int, round_id: int) -> Response:
    if (size := store.rounds.replay_bytes(scope, round_id)) is None:
        return _refusal(HTTPStatus.NOT_FOUND, "This link has no such round.")
    path = store.replays.path_of(round_id)
    if not size or not path.is_file():
        return _refusal(HTTPStatus.GONE, "The server no longer keeps this round's replay.")
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": f'attachment; filename="round-{round_id}{SUFFIX}"',
    }
    return Response(HTTPStatus.OK, Body(path.read_bytes()), _PRIVATE | headers)

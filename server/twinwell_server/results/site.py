"""What is served under a results link. It reads on its own thread, so no save waits for a page."""

import logging
import re
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl

import trio

from twinwell_protocol.replay import SUFFIX
from twinwell_protocol.results_link import PREFIX

from .. import limits
from ..bucket import Bucket, Buckets
from ..errors import StartupError
from ..history.database import FILE_NAME, glance_at
from ..history.store import Store
from ..transport.response import Body, Response, Site
from .pages import Page, Pages, notice
from .rendering import POLICY, compile_templates, saved, served

log = logging.getLogger(__name__)

_NUMBER = "[0-9]{1,18}"  # SQLite takes any of these
_ROUND = re.compile(rf"round/(?P<id>{_NUMBER})(?P<file>{re.escape(SUFFIX)})?")
_PRIVATE = {
    "Cache-Control": "private, no-store, no-transform",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
}
_HTML = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
}


def _refusal(status: HTTPStatus, why: str) -> Response:
    return Response.refusal(status, why, _PRIVATE)


def _later(status: HTTPStatus, why: str) -> Response:
    retry = dict.fromkeys(("Retry-After", "Refresh"), str(limits.HTTP_RETRY_SECONDS))
    return Response.refusal(status, f"{why} Try again in a moment.", _PRIVATE | retry)


def _html(status: HTTPStatus, html: bytes, headers: Mapping[str, str] = {}) -> Response:
    return Response(status, Body(html), {**_PRIVATE, **_HTML, **headers})


_REPLACED = "This link is mistyped, or it has been replaced. Ask for the new one."
_BAD_KEY = _html(HTTPStatus.NOT_FOUND, served(notice("This link does not work", _REPLACED)))
_BAD_KEY_FOR_FILE = _refusal(HTTPStatus.NOT_FOUND, _REPLACED)
_NO_ROUND = _refusal(HTTPStatus.NOT_FOUND, "This link has no such round.")
_TOO_MANY = _later(HTTPStatus.TOO_MANY_REQUESTS, "Your address has asked for too many pages.")
_BUSY = _later(HTTPStatus.SERVICE_UNAVAILABLE, "Too many pages are being asked for.")
_UNREADABLE = _later(HTTPStatus.SERVICE_UNAVAILABLE, "The server cannot read its history.")


class ResultsSite:
    def __init__(self, folder: Path, game: Site) -> None:
        self._folder, self._game = folder, game
        self._turn = trio.Lock()
        self._by_address = Buckets(*limits.PAGE_RATE_FROM_ADDRESS)
        self._in_all = Bucket(*limits.PAGE_RATE)
        self._warnings = Bucket(*limits.WARNING_RATE)

    async def warm_up(self) -> None:
        async with self._turn:
            await trio.to_thread.run_sync(compile_templates)

    async def answer(self, target: str, origin: str, guest: str) -> Response:
        if refusal := self._ration(guest, 1):
            return refusal
        if self._turn.statistics().tasks_waiting >= limits.MAX_WAITING_PAGES:
            return _BUSY
        async with self._turn:
            # Those who were ahead may have cost more than was known when this one came.
            response = self._ration(guest, 0) or await self._make(target, guest)
        return response or self._game(f"/?{target.partition('?')[2]}", origin)

    def _ration(self, guest: str, pages: int) -> Response | None:
        now = trio.current_time()
        if not self._by_address.of(guest, now).take(now, pages):
            return _TOO_MANY
        return None if self._in_all.take(now, pages) else _BUSY

    async def _make(self, target: str, guest: str) -> Response | None:
        response, seconds = await trio.to_thread.run_sync(self._timed, target)
        now, more = trio.current_time(), max(0, seconds / limits.PAGE_SECONDS - 1)
        self._by_address.of(guest, now).owe(now, more)
        if response in (_BAD_KEY, _BAD_KEY_FOR_FILE):
            self._in_all.give_back()  # or strangers could use up the group's share
        else:
            self._in_all.owe(now, more)
        return response

    def _timed(self, target: str) -> tuple[Response | None, float]:
        started = time.thread_time()
        try:
            database = glance_at(self._folder / FILE_NAME)
            with closing(Store(self._folder, 0, database=database)) as store:
                response = _read(store, target)
        except (OSError, ValueError, sqlite3.Error, StartupError) as error:
            if self._warnings.take(time.monotonic()):
                log.error("the results pages cannot read the history: %s", error)
            response = _UNREADABLE
        except Exception:
            log.exception("internal error in a results page")
            response = _refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "The server had an error.")
        return response, time.thread_time() - started


def _read(store: Store, target: str) -> Response | None:
    """None stands for the game's own page, which shows a replay."""
    path, _, query = target.removeprefix(PREFIX).partition("?")
    key, _, rest = path.rstrip("/").partition("/")
    if (scope := store.links.scope_of(key)) is None:
        return _BAD_KEY_FOR_FILE if rest.endswith(SUFFIX) else _BAD_KEY
    if round := _ROUND.fullmatch(rest):
        return _replay(store, scope, int(round["id"])) if round["file"] else None
    if rest.endswith(SUFFIX):
        return _NO_ROUND
    asked = dict(parse_qsl(query, keep_blank_values=True))
    pages = Pages(store, scope, for_file="download" in asked)
    if not (page := _find(pages, rest, asked)):
        why = "It may be under another link, or the server may no longer keep it."
        return _html(HTTPStatus.NOT_FOUND, served(notice("There is no such page", why), key))
    if "download" not in asked:
        return _html(HTTPStatus.OK, served(page, key))
    name = {"Content-Disposition": f'attachment; filename="twinwell-{page.kind}-{page.id}.html"'}
    return _html(HTTPStatus.OK, saved(page, pages), name)


def _find(pages: Pages, path: str, asked: Mapping[str, str]) -> Page | None:
    kind, _, id = path.partition("/")
    numbers = id or "0", asked.get("page", "0"), asked.get("season", "0")
    if not all(re.fullmatch(_NUMBER, each) for each in numbers):
        return None
    number, page, season = map(int, numbers)
    page = min(page, limits.MAX_STORED_ROUNDS)
    match kind:
        case "" if not path:
            return pages.home(page)
        case "evening":
            return pages.evening(number, page)
        case "match":
            return pages.match(number)
        case "tournament":
            return pages.tournament(number)
        case "season":
            return pages.season(number, page)
        case "player":
            return pages.player(number, season)
    return None


def _replay(store: Store, scope: int, round_id: int) -> Response:
    if (size := store.rounds.replay_bytes(scope, round_id)) is None:
        return _NO_ROUND
    path = store.replays.path_of(round_id)
    if not size or not path.is_file():
        return _refusal(HTTPStatus.GONE, "The server no longer keeps this round's replay.")
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": f'attachment; filename="round-{round_id}{SUFFIX}"',
    }
    return Response(HTTPStatus.OK, Body(path.read_bytes()), _PRIVATE | headers)

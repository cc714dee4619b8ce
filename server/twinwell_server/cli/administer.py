"""The operator's commands. They work while a server is running on the same folder."""

import json
import sqlite3
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ipaddress import ip_network
from pathlib import Path

from twinwell_protocol.text import columns, name_key, tidy

from ..errors import StartupError
from ..history.database import FILE_NAME, size_of
from ..history.history import History
from ..history.store import Store
from ..limits import CLAIM_SECONDS
from ..logic.hub import Hub
from ..logic.stored import OperatorCommand
from ..transport.origins import origin_of
from .folder_lock import FolderInUseError, owning

_ANSWER_SECONDS = 15.0
_POLL_SECONDS = 0.05


@contextmanager
def opened(folder: Path, *, to_write: bool = False) -> Iterator[Store]:
    if not size_of(folder / FILE_NAME):
        raise StartupError(f"there is no history in {folder}; check --data-dir, or restore it")
    try:
        with closing(Store(folder, replay_cap_bytes=0, read_only=not to_write)) as store:
            yield store
    except (OSError, sqlite3.Error) as error:
        raise StartupError(f"cannot use the history in {folder}: {error}") from error


def administer(folder: Path, command: str, options: Namespace) -> None:
    word = getattr(options, command)
    match command:
        case "approve":
            _send(folder, OperatorCommand("approve", [word]), "Approved.")
        case "refuse":
            _send(folder, OperatorCommand("refuse", [word]), "Refused.")
        case "merge":
            done = f"Merged into {options.into}."
            _send(folder, OperatorCommand("merge", [word, options.into]), done)
        case "release_room":
            done = "Released. The next to take a seat owns it."
            _send(folder, OperatorCommand("release-room", [word]), done)
        case "new_results_link":
            done = "Replaced: the old link no longer works. --results prints the new one."
            _send(folder, OperatorCommand("new-results-link", []), done)
        case "new_season":
            new_season(folder, word)
        case "release":
            release_name(folder, word)
        case "ban":
            ban(folder, word)
        case "unban":
            unban(folder, word)
        case "list_players":
            list_players(folder, options.json)
        case "list_claims":
            list_claims(folder, options.json)
        case "list_bans":
            list_bans(folder, options.json)


def _send(folder: Path, command: OperatorCommand, done: str) -> None:
    """To the running server. If there is none, run it here on the stored rooms and players."""
    with opened(folder, to_write=True) as store:
        try:
            with owning(folder, wait_seconds=0):
                failure = _run_here(folder, command)
        except FolderInUseError:
            failure = _run_on_server(store, command)
    if failure:
        raise StartupError(failure)
    print(tidy(done))


def _run_here(folder: Path, command: OperatorCommand) -> str:
    with closing(History(folder, replay_cap_bytes=0)) as history:
        hub = Hub(history)
        hub.restore(history.take_rooms(), now=0)
        failure = hub.run_command(command, now=0)
        history.do_jobs(now=0)
        return "it could not be saved" if history.queue.saves else failure


def _run_on_server(store: Store, command: OperatorCommand) -> str:
    number, deadline = store.commands.give(command), time.monotonic() + _ANSWER_SECONDS
    try:
        while (failure := store.commands.failure_of(number)) is None:
            if time.monotonic() > deadline:
                return "the server has not confirmed it; see its log"
            time.sleep(_POLL_SECONDS)
        return failure
    finally:
        store.commands.withdraw(number)


def list_claims(folder: Path, as_json: bool = False) -> None:
    with opened(folder) as store:
        since = time.time() - CLAIM_SECONDS
        waiting = [
            claim for claim, at in store.players.claims() if at > since and not claim.refused
        ]
    lines = [tidy(f"{claim.code}: {claim.guest} asks to be {claim.name}") for claim in waiting]
    rows = [{"code": each.code, "guest": each.guest, "name": each.name} for each in waiting]
    print(json.dumps(rows) if as_json else "\n".join(lines) or "No claim is waiting.")


def list_players(folder: Path, as_json: bool = False) -> None:
    with opened(folder) as store:
        held = store.players.owners()
        rungs = store.ladder.top(rungs=sys.maxsize).rungs
    released = {rung.name for rung in rungs if not held.get(name_key(rung.name))}
    if as_json:
        keys = "name", "rating", "rounds", "wins"
        rows = [{key: getattr(rung, key) for key in keys} for rung in rungs]
        print(json.dumps([row | {"released": row["name"] in released} for row in rows]))
        return
    print(f"{'name':16}  rating  rounds    wins")
    for rung in rungs:
        name, note = tidy(rung.name), "  released" if rung.name in released else ""
        figures = f"{rung.rating:8}{rung.rounds:8}{rung.wins:8}"
        print(name + " " * (16 - columns(name)) + figures + note)


def new_season(folder: Path, name: str) -> None:
    with opened(folder, to_write=True) as store:
        try:
            season = store.seasons.start(name, int(time.time()))
        except ValueError as error:
            raise StartupError(str(error)) from error
    print(f"{season.name} has begun. Earlier seasons and the ratings stay as they are.")


def release_name(folder: Path, name: str) -> None:
    with opened(folder, to_write=True) as store:
        if not store.players.release(name):
            raise StartupError(f"nobody is called {tidy(name)!r}; see --list-players")
    print(f"Released. The next player to finish a round as {tidy(name)} takes over that record.")


def ban(folder: Path, who: str) -> None:
    with opened(folder, to_write=True) as store:
        address = _address(who)
        if not (marks := {address.encode()} if address else store.bans.marks_of(who)):
            raise StartupError(f"no player or room knows {tidy(who)!r}; ban their address instead")
        store.bans.add(address or tidy(who), marks)
    print(f"Banned {address or tidy(who)}.")


def unban(folder: Path, who: str) -> None:
    with opened(folder, to_write=True) as store:
        if not store.bans.lift(_address(who) or who):
            raise StartupError(f"{tidy(who)!r} is not banned; see --list-bans")
    print(f"Lifted the ban on {tidy(who)}.")


def list_bans(folder: Path, as_json: bool = False) -> None:
    with opened(folder) as store:
        labels = store.bans.labels()
    print(json.dumps(labels) if as_json else "\n".join(map(tidy, labels)) or "Nobody is banned.")


def _address(text: str) -> str | None:
    """As the log shows it, where an IPv6 address stands for its /64."""
    try:
        network = ip_network(text.strip().partition("%")[0], strict=False)
    except ValueError:
        return None
    if network.prefixlen < (32 if network.version == 4 else 64):
        raise StartupError("ranges are not taken: give one address, or use a firewall")
    return origin_of(str(network.network_address))

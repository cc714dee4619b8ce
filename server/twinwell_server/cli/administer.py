"""The operator's commands. They work while a server is running on the same folder."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from twinwell_protocol.text import columns, name_key, tidy

from ..errors import StartupError
from ..history.database import FILE_NAME
from ..history.store import Store, size_of
from ..transport.origins import origin_of


@contextmanager
def opened(folder: Path) -> Iterator[Store]:
    if not size_of(folder / FILE_NAME):
        raise StartupError(f"there is no history in {folder}; check --data-dir, or restore it")
    try:
        with closing(Store(folder, replay_cap_bytes=sys.maxsize)) as store:
            yield store
    except (OSError, sqlite3.Error) as error:
        raise StartupError(f"cannot use the history in {folder}: {error}") from error


def list_players(folder: Path) -> None:
    with opened(folder) as store:
        held = store.owners_if_changed() or {}
        rungs = store.ladder(rungs=sys.maxsize).rungs
    print(f"{'name':16}  rating  rounds    wins")
    for rung in rungs:
        name = tidy(rung.name)
        figures = f"{rung.rating:8}{rung.rounds:8}{rung.wins:8}"
        released = "" if name_key(name) in held else "  released"
        print(name + " " * (16 - columns(name)) + figures + released)


def release_name(folder: Path, name: str) -> None:
    with opened(folder) as store:
        if not store.release(name):
            raise StartupError(f"nobody is called {tidy(name)!r}; see --list-players")
    print(f"Released. The next player to finish a round as {tidy(name)} takes over that record.")


def ban(folder: Path, who: str) -> None:
    with opened(folder) as store:
        address = _address(who)
        if not (marks := {address.encode()} if address else store.bans.marks_of(who)):
            raise StartupError(f"no player or room knows {tidy(who)!r}; ban their address instead")
        store.bans.add(address or tidy(who), marks)
    print(f"Banned {address or tidy(who)}.")


def unban(folder: Path, who: str) -> None:
    with opened(folder) as store:
        if not store.bans.lift(_address(who) or who):
            raise StartupError(f"{tidy(who)!r} is not banned; see --list-bans")
    print(f"Lifted the ban on {tidy(who)}.")


def list_bans(folder: Path) -> None:
    with opened(folder) as store:
        print("\n".join(map(tidy, store.bans.labels())) or "Nobody is banned.")


def _address(text: str) -> str | None:
    """As the log shows it, where an IPv6 address stands for its /64."""
    with suppress(ValueError):
        return origin_of(text.removesuffix("/64"))
    return None

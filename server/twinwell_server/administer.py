"""The operator's commands. They work while a server is running on the same folder."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from twinwell_protocol.text import columns, name_key, tidy

from .errors import StartupError
from .history.database import FILE_NAME
from .history.store import Store


@contextmanager
def _opened(folder: Path) -> Iterator[Store]:
    if not (folder / FILE_NAME).exists():
        raise StartupError(f"there is no history in {folder}; check --data-dir")
    try:
        with closing(Store(folder, replay_cap_bytes=sys.maxsize)) as store:
            yield store
    except (OSError, sqlite3.Error) as error:
        raise StartupError(f"cannot use the history in {folder}: {error}") from error


def list_players(folder: Path) -> None:
    with _opened(folder) as store:
        held = store.owners_if_changed() or {}
        rungs = store.ladder(rungs=sys.maxsize).rungs
    print(f"{'name':16}  rating  rounds    wins")
    for rung in rungs:
        name = tidy(rung.name)
        figures = f"{rung.rating:8}{rung.rounds:8}{rung.wins:8}"
        released = "" if name_key(name) in held else "  released"
        print(name + " " * (16 - columns(name)) + figures + released)


def release_name(folder: Path, name: str) -> None:
    with _opened(folder) as store:
        if not store.release(name):
            raise StartupError(f"nobody is called {tidy(name)!r}; see --list-players")
    print(f"Released. The next player to finish a round as {tidy(name)} takes over that record.")

"""The results of recent games, kept on this machine under the same names as bests."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from twinwell_engine import Stats
from twinwell_protocol.limits import LATEST_DATE
from twinwell_protocol.rounds import Count, Record

from .json_file import JsonFile, Versioned

FORMAT_VERSION = 1
GAMES_A_MODE = 100
_MOST_MODES = 50


class Result(Record, frozen=True):
    played_at: Annotated[int, Meta(ge=0, le=LATEST_DATE)]
    frames: Count
    pieces: Count
    attack: Count = 0
    score: Count = 0
    won: bool | None = None  # None when there was no rival
    splits: tuple[Count, ...] = ()  # frames, in a game against the clock

    @property
    def stats(self) -> Stats:
        return Stats(pieces=self.pieces, attack=self.attack, score=self.score)


Games = dict[str, list[Result]]  # the modes and their games are both oldest first


class _File(Versioned):
    games: Games


def read_results(path: Path) -> Games:
    return _file(path).read().games


def record(path: Path, mode: str, result: Result) -> str:
    """Returns any warning."""
    _, warning = _file(path).change(
        lambda old: _File(FORMAT_VERSION, _with(old.games, mode, result))
    )
    return warning


def _with(games: Games, mode: str, result: Result) -> Games:
    """The fastest game stays however old it is, for its splits. The least played modes go first."""
    played = [*games.get(mode, []), result]
    fastest = min((each for each in played if each.splits), key=lambda e: e.frames, default=None)
    kept = [each for each in played[:-GAMES_A_MODE] if each is fastest] + played[-GAMES_A_MODE:]
    others = {name: results for name, results in games.items() if name != mode}
    while len(others) >= _MOST_MODES:
        del others[min(others, key=lambda name: len(others[name]))]
    return others | {mode: kept}


def _file(path: Path) -> JsonFile[_File]:
    return JsonFile(path, "result", _File(FORMAT_VERSION, {}))

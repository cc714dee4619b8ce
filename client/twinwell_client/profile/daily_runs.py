"""The best runs of the last days' dailies, kept for whichever server the player joins next."""

from pathlib import Path

from msgspec.structs import replace

from twinwell_protocol.rounds import Count, Record
from twinwell_protocol.text import name_key

from .bests import Outcome
from .json_file import JsonFile, Versioned

FORMAT_VERSION = 1


class DailyRun(Record, frozen=True):
    day: Count
    frames: Count
    splits: tuple[Count, ...]
    packed: bytes  # as it is sent
    # Whose it is, since two may share a computer. With no server, it is the next to connect's.
    player: str = ""


class _File(Versioned):
    runs: list[DailyRun]  # one for each day and player


def best_run(path: Path, day: int, player: str) -> DailyRun | None:
    return _best(_file(path).read().runs, day, player)


def submit(path: Path, run: DailyRun) -> Outcome:
    def with_it(old: _File) -> _File:
        return _bests([*(each for each in old.runs if abs(each.day - run.day) <= 1), run])

    old, warning = _file(path).change(with_it)
    if old is None:
        return Outcome(None, False, warning)
    best = _best(old.runs, run.day, run.player)
    return Outcome(best.frames if best else None, not best or run.frames < best.frames, warning)


def take_runs(path: Path, player: str) -> list[DailyRun]:
    """The player's own, and from now on those that were played with no server are too."""

    def taken(old: _File) -> _File:
        return _bests([replace(each, player=each.player or player) for each in old.runs])

    found = _file(path).read()
    if any(not each.player for each in found.runs):
        found = taken(_file(path).change(taken)[0] or found)
    return [each for each in found.runs if name_key(each.player) == name_key(player)]


def _best(runs: list[DailyRun], day: int, player: str) -> DailyRun | None:
    """With no player, it is the best on this computer."""
    own = (x for x in runs if not player or name_key(x.player) == name_key(player))
    return min((x for x in own if x.day == day), key=lambda x: x.frames, default=None)


def _bests(runs: list[DailyRun]) -> _File:
    slowest_first = sorted(runs, key=lambda each: -each.frames)
    return _File(
        FORMAT_VERSION, [*{(x.day, name_key(x.player)): x for x in slowest_first}.values()]
    )


def _file(path: Path) -> JsonFile[_File]:
    return JsonFile(path, "daily run", _File(FORMAT_VERSION, []))

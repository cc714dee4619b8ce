"""Who plays whom next in a tournament. It is told results, and knows no clock, link or room.

All that has happened in a `tournament` is its `ledger`, from which the file named for its format
works out the matches and the places.
"""

from importlib import import_module

from twinwell_protocol.formats import TOURNAMENTS

from .ledger import Ledger
from .tournament import Tournament

_PODIUM = 3


def _class_of(format: str) -> type[Tournament]:
    """As "round-robin" is played by `RoundRobin`, in `round_robin.py`."""
    module = import_module(f".{format.replace('-', '_')}", __name__)
    found: type[Tournament] = getattr(module, format.title().replace("-", ""))
    return found


_TOURNAMENTS = {format: _class_of(format) for format in TOURNAMENTS}


def tournament_of(ledger: Ledger) -> Tournament:
    return _TOURNAMENTS[ledger.format](ledger)


def podium_of(ledger: Ledger) -> list[str]:
    return [ledger.entries[who].name for who in tournament_of(ledger.copy()).ranking()[:_PODIUM]]

"""Who plays whom next. A format is told ids and results, and knows no clock, link or room.

The `casual` formats never end. A `tournament` does: all that has happened in one is its `ledger`,
from which the file named for its format works out the matches and the places.
"""

from importlib import import_module

from twinwell_protocol.formats import TOURNAMENTS
from twinwell_protocol.limits import MAX_ENTRANTS
from twinwell_protocol.messages import RoomOptions

from .casual import Open, WinnerStays
from .ledger import Ledger
from .tournament import Tournament

_PODIUM = 3


def _class_of(format: str) -> type[Tournament]:
    """As "round-robin" is played by `RoundRobin`, in `round_robin.py`."""
    module = import_module(f".{format.replace('-', '_')}", __name__)
    found: type[Tournament] = getattr(module, format.title().replace("-", ""))
    return found


_TOURNAMENTS = {format: _class_of(format) for format in TOURNAMENTS}


def format_for(options: RoomOptions) -> Open:
    """For a tournament, this seats those who gather before it."""
    if options.tournament:
        return Open(MAX_ENTRANTS)
    return WinnerStays() if options.winner_stays else Open(options.seats)


def tournament_of(ledger: Ledger) -> Tournament:
    return _TOURNAMENTS[ledger.format](ledger)


def podium_of(ledger: Ledger) -> list[str]:
    return [ledger.entries[who].name for who in tournament_of(ledger.copy()).ranking()[:_PODIUM]]

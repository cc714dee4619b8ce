"""Who plays whom next. A format is told ids and results, and knows no clock, link or room.

The `casual` formats never end. A `tournament` does: all that has happened in one is its `ledger`,
from which `knockout`, `round_robin` or `points` works out the matches and the places.
"""

from twinwell_protocol import tournaments
from twinwell_protocol.limits import MAX_ENTRANTS
from twinwell_protocol.messages import RoomOptions

from .casual import Open, WinnerStays
from .format import Format
from .knockout import DoubleKnockout, Knockout
from .ledger import Ledger
from .points import Points
from .round_robin import RoundRobin
from .tournament import Tournament

_PODIUM = 3
_TOURNAMENTS: dict[str, type[Tournament]] = {
    tournaments.Format.POINTS: Points,
    tournaments.Format.ROUND_ROBIN: RoundRobin,
    tournaments.Format.KNOCKOUT: Knockout,
    tournaments.Format.DOUBLE_KNOCKOUT: DoubleKnockout,
}


def format_for(options: RoomOptions) -> Format:
    """For a tournament, this seats those who gather before it."""
    if options.tournament:
        return Open(MAX_ENTRANTS)
    return WinnerStays() if options.winner_stays else Open(options.seats)


def tournament_of(ledger: Ledger) -> Tournament:
    return _TOURNAMENTS[ledger.format](ledger)


def podium_of(ledger: Ledger) -> list[str]:
    return [ledger.entries[who].name for who in tournament_of(ledger.copy()).ranking()[:_PODIUM]]

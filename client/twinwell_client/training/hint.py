"""Where the strongest bot would put the piece, seeing only what the player sees."""

from ..bot.levels import LEVELS
from ..bot.search import Search
from ..bot.view import Placement, View
from .steps import Steps


def hint(view: View) -> Steps[Placement]:
    level = LEVELS[max(LEVELS)]
    search = Search(view.rules, level.weights, level.sight)
    best = search.first_moves(view)
    for beam in search.look_ahead(view, best, level.sight.depth, level.sight.width):
        best = beam
        yield
    return best[0].placement

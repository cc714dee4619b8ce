"""The rules of the game: pure, deterministic, integers only, standard library only.

`Well.advance(frame, input)` is the one verb; it returns `events`, over which `Stats` folds.
Below it, `stack`, `pieces`, `spawning`, `kicks` and `spins` know nothing of time, and `attack`,
`gravity` and `score` are the tables of the rulebook. `Rules` says which of them apply.
"""

from .events import Attacked, Emptied, Ended, Ending, Event, GarbageRose, Held, Locked, Turned
from .inputs import Action, Forfeit, Garbage, IllegalInputError, Input, Skip
from .pieces import Piece
from .rules import PRESETS, Handicap, Rules, RulesError
from .spins import Spin
from .stack import Stack
from .stats import Stats
from .units import FPS, WIDTH
from .well import Well

__all__ = [
    "FPS",
    "PRESETS",
    "WIDTH",
    "Action",
    "Attacked",
    "Emptied",
    "Ended",
    "Ending",
    "Event",
    "Forfeit",
    "Garbage",
    "GarbageRose",
    "Handicap",
    "Held",
    "IllegalInputError",
    "Input",
    "Locked",
    "Piece",
    "Rules",
    "RulesError",
    "Skip",
    "Spin",
    "Stack",
    "Stats",
    "Turned",
    "Well",
]

"""Duels recorded in virtual time, and a server whose dice are loaded so that they fit.

A stream is valid only for its own seed and garbage holes. Run as a program, this is
`tetris-server` in every other way, and names none of its modules, so it fits any install.
"""

import importlib
import random
import runpy
import tempfile
from pathlib import Path
from typing import NamedTuple

from twinwell_engine import WIDTH
from twinwell_protocol import messages as m

SEEDS = range(1_000_003, 11_000_000, 1_000_003)
PIECES_PER_SECOND = 2.0
_SECONDS_STEP = 12  # the rounds last from this long to two minutes


class Cue(NamedTuple):
    batch: m.Batch
    garbage: int  # how many arrivals must have come before it may be sent


class LoadedDice(random.Random):
    def __init__(self, seeds=SEEDS) -> None:
        super().__init__(0)
        self._seeds = seeds

    def randrange(self, start, stop=None):
        return 3 if (start, stop) == (WIDTH, None) else self.choice(self._seeds)


Recordings = dict[int, list[list[Cue]]]  # for each seed, what each seat sends


def record_duels(busy: bool = False) -> Recordings:
    """A `busy` server asks for fewer batches."""
    return {seed: _record(seed, _SECONDS_STEP * n, busy) for n, seed in enumerate(SEEDS, 1)}


def _record(seed: int, seconds: float, busy: bool) -> list[list[Cue]]:
    # Imported late, so that the server's memory holds none of it.
    from tests.support.players import Player
    from tests.support.simulation import World, start_round

    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), seed)
        world.start_server(random=LoadedDice([seed]), busy_from=0 if busy else 3)
        clients = [world.client(name, delay=0.03) for name in "ab"]
        cues = [_tap(client) for client in clients]
        start_round(world, clients)
        Player().play_virtually(clients[0], PIECES_PER_SECOND)
        Player(gives_up_at=seconds - 6).play_virtually(clients[1], PIECES_PER_SECOND)
        world.run_until(lambda: all(client.round.result for client in clients), 2 * seconds + 60)
        world.history.close()
    return cues


def _tap(client) -> list[Cue]:
    cues = []

    def note(message):
        if isinstance(message, m.Batch):
            cues.append(Cue(message, client.well.garbage.arrivals))
        return [message]

    client.tamper = note
    return cues


if __name__ == "__main__":
    importlib.import_module("secrets")  # first, so that tokens keep the true dice
    random.SystemRandom = LoadedDice
    runpy.run_module("twinwell_server", run_name="__main__")

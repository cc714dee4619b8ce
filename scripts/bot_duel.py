"""Bots playing in virtual time, with no server: for tuning, benchmarks and tests.

They press real keys in real wells, but thinking and the network take no time.
"""

import random
from typing import NamedTuple

from twinwell_client.bot.levels import LEVELS, Level, LevelBrain
from twinwell_client.bot.virtual_player import VirtualPlayer
from twinwell_engine import (
    FPS,
    PRESETS,
    WIDTH,
    Attacked,
    Garbage,
    Handicap,
    Rules,
    Stats,
    Well,
)
from twinwell_engine.rules import NO_HANDICAP
from twinwell_protocol.rounds import Header, Player, placings, winners

LONGEST_SECONDS = 900


class Side(NamedTuple):
    level: int | Level
    pieces_per_second: float | None = None  # the level's own if None
    handicap: Handicap = NO_HANDICAP


class Outcome(NamedTuple):
    winner: int | None  # 0 or 1, or None for a draw
    frames: int
    stats: tuple[Stats, Stats]


def duel(first: Side, second: Side, seed: int, rules: Rules = PRESETS["modern"]) -> Outcome:
    """Play one round. The same arguments give the same outcome."""
    chance = random.Random(seed)
    # Small seeds that are close together deal much the same first bag.
    deal = chance.getrandbits(31)
    a, b = players = [
        _seated(side, rules, deal, chance.getrandbits(31)) for side in (first, second)
    ]
    frames = 0
    while frames < LONGEST_SECONDS * FPS and not (a.well.ended or b.well.ended):
        frames += 1
        for seat, events in enumerate([a.play_frame(), b.play_frame()]):
            victim = players[1 - seat].track
            for event in events:
                if isinstance(event, Attacked):
                    number, hole = victim.well.garbage.arrivals + 1, chance.randrange(WIDTH)
                    victim.write(frames, Garbage(number, seat, event.lines, hole, event.seen))
    header = Header(1, deal, rules.to_data(), [Player("first"), Player("second")])
    won = winners(header, placings(header, [a.track, b.track]))
    return Outcome(won[0] if won else None, frames, (a.stats, b.stats))


def _seated(side: Side, rules: Rules, deal: int, seed: int) -> VirtualPlayer:
    level = LEVELS[side.level] if isinstance(side.level, int) else side.level
    well = Well(rules, deal, side.handicap, duel=True)
    speed = side.pieces_per_second or level.pieces_per_second
    return VirtualPlayer(well, LevelBrain(level, seed), speed)

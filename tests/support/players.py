"""Players for tests and benchmarks: the built-in brain, with hands that place a piece at once."""

import math
from random import Random
from time import perf_counter as now

import trio

from twinwell_client.bot.levels import LEVELS, LevelBrain
from twinwell_client.bot.pilot import Pilot
from twinwell_engine import FPS, Action

_LEVEL = LEVELS[6]  # attacks well, and thinks for about a millisecond
_AT_ONCE = 10_000  # pieces a second


class Player:
    """Plays properly until `gives_up_at` seconds into a round, then drops pieces unturned."""

    def __init__(self, gives_up_at=math.inf):
        self.gives_up_at = gives_up_at
        self._brain = LevelBrain(_LEVEL, 0)

    def place(self, live, time):
        if not live or not live.playing or live.standing_still(time):
            return
        live.advance(time)
        well, pilot = live.own.track.well, Pilot(_AT_ONCE)
        if well.frame >= self.gives_up_at * FPS:
            live.act(Action.HARD_DROP, time)
        elif view := pilot.question(well):
            pilot.answer(well, view, self._brain(view))
            for action in pilot.actions(well):
                live.act(action, time)

    def play_virtually(self, client, pieces_per_second=2.0):
        """Keep playing as a client of the simulation. Returns self."""
        world = client.world

        def turn():
            if world.now >= client.frozen_until:
                self.place(client.round, client.now)
            world.at(world.now + 1 / pieces_per_second, turn)

        world.at(world.now + world.random.random() / pieces_per_second, turn)
        return self

    async def play(self, session, pieces_per_second=2.0):
        """Keep playing in real time, until cancelled."""
        due = trio.current_time() + Random(session.name).random()
        while True:
            due = max(due + 1 / pieces_per_second, trio.current_time())
            await trio.sleep_until(due)
            self.place(session.round, now())

"""Playing one round on a server, in real time."""

import asyncio
from time import perf_counter as now

from twinwell_engine import FPS, Well

from ..net.round import LiveRound
from ..net.session import Session
from .pilot import Pilot
from .thinker import Thinker
from .view import View


async def play_round(
    session: Session, live: LiveRound, thinker: Thinker, pieces_per_second: float
) -> None:
    """Returns once we are out of the round and the last thought is finished."""
    pilot = Pilot(pieces_per_second)
    thinking = False

    async def think(well: Well, view: View) -> None:
        nonlocal thinking
        choices = await thinker.think(view)
        live.advance(now())
        pilot.answer(well, view, choices)
        thinking = False

    async with asyncio.TaskGroup() as thoughts:
        while session.round is live and live.own and live.playing:
            # One reading of the clock, so that the well stands still while the pilot looks at it.
            moment = now()
            live.advance(moment)
            well = live.own.track.well
            if not live.standing_still(moment):
                if not thinking and (view := pilot.question(well)):
                    thinking = True
                    thoughts.create_task(think(well, view))
                for action in pilot.actions(well):
                    live.act(action, moment)
            until_next_frame = live.time_of(live.frame(moment) + 1) - now()
            await asyncio.sleep(min(max(until_next_frame, 0.001), 1 / FPS))
    await thinker.rest()

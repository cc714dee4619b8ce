"""Runs of the daily, played by a bot, and a calendar that follows a virtual world."""

import time
from functools import cache

from tests.support.typist import KEYS
from twinwell_client.bot.levels import LEVELS, LevelBrain
from twinwell_client.bot.pilot import Pilot
from twinwell_protocol import messages as m
from twinwell_protocol.daily import DAY_SECONDS, game_of, pack_run
from twinwell_protocol.track import Track

SPRINT_DAY, DIG_DAY = 20_820, 20_821  # 2 and 3 January 2027


def set_date(monkeypatch, world, day, hours=12.0):
    ahead = day * DAY_SECONDS + hours * 3600 - world.now
    monkeypatch.setattr(time, "time", lambda: world.now + ahead)


@cache
def moves_of(day, level=6):
    """By piece. Each level stacks in its own way."""
    for seed in range(10):
        well, brain, pieces = game_of(day).well(), LevelBrain(LEVELS[level], seed), []
        while not well.ended and len(pieces) < 300:
            well.advance(well.frame + 3)
            view = (pilot := Pilot(10_000)).question(well)
            pilot.answer(well, view, brain(view))
            pieces.append([])
            for action in pilot.actions(well):
                well.advance(well.frame, action)
                pieces[-1].append(action)
        if well.ended and well.ended.how == "finished":
            return pieces
    raise AssertionError("the bot cannot finish this day")


def track_of(day, pace=10, level=6):
    """`pace` is frames a piece. Much over 20, gravity would spoil the moves."""
    track = Track(game_of(day).well())
    for number, moves in enumerate(moves_of(day, level), 1):
        for move in moves:
            track.write(number * pace, move)
    return track


def entry(day, pace=10, level=6):
    track = track_of(day, pace, level)
    return m.EnterDaily(day, pack_run(bytes(track.data), track.well.frame, track.stats.pieces))


def type_the_daily(client, day, pace=0.1, level=8):
    """It must be past its countdown. Returns once the ending listens."""
    for moves in moves_of(day, level):
        client.send(*(KEYS[move] for move in moves))
        client.wait(pace)
    client.wait(1.1)

"""A bot that a server has started for one of its rooms."""

import sys

import msgspec

from twinwell_protocol.bot_order import BotOrder
from twinwell_system.process import print_any_text

from ..address import Address
from ..bot.levels import LEVELS, LevelBrain
from ..bot.options import Options
from .bot import play

if __name__ == "__main__":
    print_any_text()
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=BotOrder)
    level = LEVELS[order.level]
    options = Options(
        address=Address(order.host, order.port, order.room),
        name=order.name,
        password=order.password,
        fingerprint=order.fingerprint,
        token=order.token,
        pps=level.pieces_per_second,
        exit_with_stdin=True,
    )
    play("tetris-bot", options, LevelBrain(level))

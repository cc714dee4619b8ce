"""What the screens of a server share."""

from collections import deque
from typing import NamedTuple

from ...hosting.connection import Connection
from ...net.round import LiveRound
from ...ui.context import Context
from ...ui.intents import Act
from ...ui.line_editor import LineEditor
from ...ui.screen import Screen
from .bot_game import BotGame
from .daily_post import DailyPost
from .director import Director


class Shared(NamedTuple):
    context: Context
    connection: Connection
    draft: LineEditor  # of chat: it outlasts its box, which the start of a round closes
    leave_room: Act  # without asking
    leave_server: Act
    put_away: Act  # the round, result or podium that is on show
    bring_back: Act  # the podium
    director: Director
    daily: DailyPost
    bot_game: BotGame
    solo_list: deque[Screen]  # one at most: the last that was opened
    last_played: deque[LiveRound]  # one at most: its result may give way before it is reviewed

"""Each part of the game is imported when it is first entered, so that the first screen is soon."""

from collections.abc import Callable

from ...errors import ClientError
from ...hosting.connection import Plan
from ...solo.race import Race
from ...ui.context import Context
from ...ui.intents import Act, Intents
from ...ui.screen import Screen


def online(context: Context, plan: Plan, failed: Callable[[ClientError], Intents]) -> Screen:
    if plan.director:
        from ..broadcast.broadcast import Broadcast

        return Broadcast(context, plan, failed)
    from ..online.root import Online

    return Online(context, plan, failed)


def solo(context: Context, play_daily: Act | None) -> Screen:
    from ..replays.loading import solo_review
    from ..solo.picker import ModePicker

    return ModePicker(context, solo_review, play_daily)


def race(context: Context, race: Race) -> Screen:
    from ..replays.loading import solo_review
    from ..solo.by_mode import solo_screen

    return solo_screen(context, solo_review, race.mode, race.base, race.seed)


def daily(context: Context) -> Screen:
    from ..replays.loading import solo_review
    from ..solo.daily import DailyScreen

    return DailyScreen(context, solo_review)


def tutorial(context: Context) -> Screen:
    from ..solo import by_mode

    return by_mode.tutorial(context)


def replays(context: Context) -> Screen:
    from ..replays.lists import OwnReplays

    return OwnReplays(context)


def settings(context: Context) -> Screen:
    from ..settings.settings import SettingsScreen

    return SettingsScreen(context)

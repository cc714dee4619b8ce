"""The screens that a room leads to. Each is imported as it is opened, so the room comes sooner."""

from ...ui.bindings import Binding, on
from ...ui.intents import Intents
from ...ui.screen import Push
from .shared import Shared


def warm_up_binding(shared: Shared) -> Binding:
    def warm_up() -> Push:
        from .warm_up import WarmUp

        return Push(WarmUp(shared))

    return on("u", "warm up", warm_up)


def people_binding(shared: Shared) -> Binding:
    return on("p", "people", lambda: people(shared))


def solo(shared: Shared) -> Push:
    """Over the room, which keeps our seat meanwhile."""
    from ..replays.loading import solo_review
    from ..solo.picker import ModePicker

    shared.solo_list.append(picker := ModePicker(shared.context, solo_review, shared.daily.play))
    return Push(picker)


def tutorial(shared: Shared) -> Push:
    from ..solo.by_mode import tutorial

    return Push(tutorial(shared.context))


def options(shared: Shared) -> Push:
    from .room_form import RoomForm

    return Push(RoomForm(shared.context, shared.connection.session))


def bots(shared: Shared) -> Push:
    from .room_menus import BotMenu

    return Push(BotMenu(shared.context, shared.connection.session, shared.bot_game))


def people(shared: Shared) -> Push:
    from .people import PeopleMenu

    return Push(PeopleMenu(shared.context, shared.connection.session))


def tonight(shared: Shared) -> Push:
    from .tonight import TonightScreen

    return Push(TonightScreen(shared.context, shared.connection.session))


def season(shared: Shared) -> Push:
    from .season import SeasonScreen

    return Push(SeasonScreen(shared.context, shared.connection.session))


def past_tournaments(shared: Shared) -> Push:
    from .past_tournaments import PastTournaments

    return Push(PastTournaments(shared.context, shared.connection.session))


def replays(shared: Shared) -> Push:
    from ..replays.lists import ServerReplays

    return Push(ServerReplays(shared.context, shared.connection.session))


def ladder(shared: Shared) -> Push:
    from .ladder import LadderScreen

    return Push(LadderScreen(shared.context, shared.connection.session))


def settings(shared: Shared) -> Push:
    from ..settings.settings import SettingsScreen

    return Push(SettingsScreen(shared.context))


def player_key(shared: Shared) -> Push:
    from .player_key import PlayerKeyMenu

    return Push(PlayerKeyMenu(shared))


def key_prompt(shared: Shared) -> Intents:
    from .player_key import ask_for_key

    return ask_for_key(shared)

"""Checks on a room's options, and on changes to them."""

from twinwell_engine import Rules
from twinwell_protocol.formats import TOURNAMENTS
from twinwell_protocol.messages import Join, RoomOptions
from twinwell_protocol.tournaments import Seeding

from ...errors import RefusalError, refusing

_FORMAT = ("tournament", "winner_stays", "first_to", "win_by")
_OTHERS = set(RoomOptions.__struct_fields__) - {"rules", *_FORMAT}
_FIXED_BY_A_TALLY = ("tournament", "first_to", "teams")


def check_options(options: RoomOptions) -> Rules:
    with refusing("rules"):
        rules = Rules.from_data(options.rules)
    if rules.solo_only:
        raise RefusalError("rules", "goals, dig rows and losing=never are for solo play")
    if options.teams and options.winner_stays:
        raise RefusalError("rules", "winner stays on is one against one, so it cannot have teams")
    if options.tournament and (options.teams or options.winner_stays):
        raise RefusalError("rules", "a tournament cannot have teams, or the winner staying on")
    if options.tournament not in ("", *TOURNAMENTS) or options.seeding not in list(Seeding):
        raise RefusalError("rules", "this server does not know that format or seeding")
    return rules


def ignored_wishes(join: Join, found: RoomOptions, *, locked: bool) -> list[str]:
    """What to tell someone who came with options or a password to a room that had its own."""
    wished, plain, said = join.options or found, RoomOptions(), []
    if wished.rules != found.rules and not join.any_rules:
        said.append("Your rules were ignored: this room already has its own")
    for what, options in (("format was", _FORMAT), ("options were", _OTHERS)):
        if any(getattr(wished, x) not in (getattr(plain, x), getattr(found, x)) for x in options):
            said.append(f"Your {what} ignored: this room already has its own")
    if join.password and not locked:
        said.append("Your password was not set: this room is already here, and has none")
    return said


def wipes_the_tally(old: RoomOptions, new: RoomOptions) -> bool:
    return any(getattr(old, option) != getattr(new, option) for option in _FIXED_BY_A_TALLY)

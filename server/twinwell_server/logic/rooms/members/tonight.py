"""A room's score for the evening, which outlasts its matches and changes of rules."""

from collections.abc import Iterable

from twinwell_protocol.messages import LastRound
from twinwell_protocol.rounds import Header, Placing

from ....limits import EVENING_GAP_SECONDS
from .member import Member
from .roster import Roster

_SHOWN_OF_A_ROUND = 4


def note_round(roster: Roster, header: Header, placings: list[Placing], date: float) -> None:
    forget_if_over(roster, date)
    named = zip((player.name for player in header.players), placings, strict=True)
    best = sorted(named, key=lambda each: each[1].place)[:_SHOWN_OF_A_ROUND]
    roster.last_round = LastRound(int(date), best)


def credit(winners: Iterable[Member], *, took_a_match: bool) -> None:
    for member in winners:
        member.rounds_tonight += 1
        member.matches_tonight += took_a_match


def forget_if_over(roster: Roster, date: float) -> None:
    if roster.last_round and date - roster.last_round.ended_at > EVENING_GAP_SECONDS:
        roster.last_round = None
        for member in roster.everyone():
            member.rounds_tonight = member.matches_tonight = 0

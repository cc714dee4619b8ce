"""What carries over from round to round: the tally, handicaps, and who keeps a seat."""

from collections.abc import Sequence

from twinwell_engine import Handicap
from twinwell_protocol.messages import RoomOptions
from twinwell_protocol.rounds import Placing

from .handicaps import adjusted
from .member import Member, Role
from .roster import Roster


class Match:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self.over = False  # the final tally stays on show until the next round starts

    def begin_round(self) -> None:
        if self.over:
            self._reset()

    def change_options(self, old: RoomOptions, new: RoomOptions) -> None:
        if (new.first_to, new.teams) != (old.first_to, old.teams):
            self._reset()
        if old.auto_handicap and not new.auto_handicap:
            for member in self._roster.members:
                member.handicap = Handicap()

    def score(
        self,
        players: Sequence[Member],
        placings: Sequence[Placing],
        won: Sequence[Member],
        options: RoomOptions,
    ) -> list[int]:
        """Take in a round's result, and return the tally by seat."""
        last_place = max(placing.place for placing in placings)
        present = set(self._roster.members)  # whoever left may be in another room's match by now
        for member, placing in zip(players, placings, strict=True):
            if member not in present:
                continue
            if member in won:
                member.wins += 1
                self.over |= 0 < options.first_to <= member.wins
            if options.auto_handicap:
                member.handicap = adjusted(member.handicap, placing.place, last_place)
            if options.winner_stays and placing.place > 1 and member.role is Role.SEATED:
                self._roster.send_to_back(member, Role.QUEUED)
        return [member.wins if member in present else 0 for member in players]

    def _reset(self) -> None:
        self.over = False
        for member in self._roster.members:
            member.wins = 0

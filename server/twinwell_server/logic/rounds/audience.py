"""Everyone who follows a round, players included, and the catching up of those who come late."""

from collections.abc import Sequence

from twinwell_protocol.messages import Message, Part, Update

from ...limits import CATCH_UP_BYTES
from ..people.person import Person
from .referee import Referee


class Audience:
    def __init__(self, number: int, referees: Sequence[Referee]) -> None:
        self._number = number
        self._referees = referees
        self.live: dict[Person, None] = {}  # a set that keeps its order
        self.behind: dict[Person, list[int]] = {}  # how much of each stream they have

    def add(self, person: Person, have: Sequence[int]) -> None:
        self.live.pop(person, None)
        self.behind[person] = [
            min(have[r.seat], len(r.track.data)) if r.seat < len(have) else 0
            for r in self._referees
        ]

    def remove(self, person: Person) -> None:
        self.live.pop(person, None)
        self.behind.pop(person, None)

    def tell(self, message: Message) -> None:
        for person in self.live:
            person.send(message)

    def catch_up(self, person: Person) -> bool:
        """Send the next chunk of history. True if that was the last, and they are now live."""
        have, budget, parts, whole = self.behind[person], CATCH_UP_BYTES, [], True
        for referee in self._referees:
            offset = have[referee.seat]
            data = bytes(referee.track.data[offset : offset + budget])
            budget -= len(data)
            have[referee.seat] += len(data)
            whole = have[referee.seat] == len(referee.track.data)
            if data or referee.confirmed:
                parts.append(Part(referee.seat, offset, referee.confirmed if whole else 0, data))
            if not whole:
                break
        if parts:
            person.send(Update(self._number, parts))
        if whole:
            del self.behind[person]
            self.live[person] = None
        return whole

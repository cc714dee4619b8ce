"""What the server holds about one link, from before its login until it closes."""

from dataclasses import dataclass

from twinwell_protocol.messages import FromClient
from twinwell_protocol.proof import Exchange

from ...errors import RefusalError
from ..people.person import Person
from ..ports import Link


@dataclass(slots=True)
class Visitor:
    link: Link
    number: int  # rises with each connection
    deadline: float  # to log in, and after that to be heard from again
    greeted: bool = False
    person: Person | None = None
    challenge: tuple[Exchange, RefusalError] | None = None  # with the reply to a wrong answer
    waiting: list[FromClient] | None = None  # behind a request whose work is off the loop

    @property
    def dismissed(self) -> bool:
        return self.person is not None and self.person.dismissed

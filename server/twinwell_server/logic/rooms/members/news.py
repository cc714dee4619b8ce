"""Telling a room's people what has changed. A large room gets several changes in one view."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol.counting import listed

from .... import limits
from ...people.person import Person
from .member import Member
from .roster import Roster

_LISTED_NAMES = 3


class News:
    def __init__(self, roster: Roster) -> None:
        self.changed = False  # since the last view
        self.tournament_changed = False
        self.named_tournament = 0  # the id in the last view; a client drops any other tournament
        self._roster = roster
        self._movements: dict[str, list[str]] = {}  # names not yet announced, by what they did
        self._view_due = self._pings_due = self._tournament_due = 0.0
        self._tournament: m.Tournament | None = None  # as it was last sent
        self._up_to_date: set[Person] = set()  # those who were sent that, and so need only changes

    def tell(self, message: m.Message) -> None:
        for member in self._roster:
            member.person.send(message)

    def say(self, text: str) -> None:
        self.tell(m.Chat(text))

    def announce(self, person: Person, did: str) -> None:
        if len(self._roster.present) < limits.SMALL_ROOM and not self._movements:
            self.say(f"{person.name} {did}")
        else:
            self._movements.setdefault(did, []).append(person.name)

    def start_afresh(self, person: Person) -> None:
        """Send them the whole tournament next time: they have come, gone, or missed some news."""
        self._up_to_date.discard(person)
        self.tournament_changed = True

    def view_is_due(self, now: float) -> bool:
        return self.changed and now >= self._view_due

    def publish(self, view: m.RoomView, called: Collection[Member], now: float) -> None:
        self.changed, self.named_tournament = False, view.tournament
        self._view_due = now + len(self._roster.present) / limits.VIEWS_PER_SECOND
        for did, names in self._movements.items():
            self.say(f"{listed(names, most=_LISTED_NAMES)} {did}")
        self._movements.clear()
        # A client without brackets readies only when nothing is playing, so the called are told
        # that. Equal views go out in a row, since a message is then encoded only once.
        theirs = replace(view, playing=False)
        for member in sorted(self._roster, key=called.__contains__):
            member.person.send(theirs if member in called else view)

    def publish_tournament(self, make_view: Callable[[], m.Tournament], now: float) -> None:
        if not self.tournament_changed or now < self._tournament_due:
            return
        self.tournament_changed = False
        readers = [each.person for each in self._roster if each.person.brackets]
        if not readers:
            return
        before, whole = self._tournament, make_view()
        self._tournament = whole
        self._tournament_due = now + len(whole.matches) / limits.MATCHES_SHOWN_PER_SECOND
        held = {match.id: match for match in before.matches} if before else {}
        changes = [match for match in whole.matches if held.pop(match.id, None) != match]
        if held or not before or before.id != whole.id:
            self._up_to_date.clear()  # a partial view cannot take a match away
        partial = replace(whole, matches=changes, partial=True)
        for person in sorted(readers, key=self._up_to_date.__contains__):
            if person not in self._up_to_date:
                person.send(whole)
            elif whole != before:
                person.send(partial)
        self._up_to_date = set(readers)

    def publish_pings(self, now: float) -> None:
        if now >= self._pings_due:
            self._pings_due = now + limits.PINGS_SECONDS
            self.tell(m.Pings([(each.person.id, each.person.ping_ms) for each in self._roster]))

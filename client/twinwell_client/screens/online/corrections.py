"""The host's corrections to a tournament."""

from collections.abc import Iterator, Sequence
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.bracket_plan import Plan
from twinwell_protocol.formats import traits_of
from twinwell_protocol.tournaments import Match, State

from ...drawing.standings import match_name
from ...net.session import Session
from ...net.tournament import entrant_of, open_matches
from ...ui.context import Context
from ...ui.dialogs import Confirm
from ...ui.intents import Intents, Send
from ...ui.menu import Item, Picker, stepped
from ...ui.screen import Push
from .room_menus import AboutMembers

_EXTENSION_MINUTES, _BREAK_MINUTES = 2, 10
_KNOCK_ON = "Later matches that it decided are cleared, and their rounds are called off."


class CorrectionsMenu(AboutMembers):
    """It shows the tournament as it was on opening, so that no item moves under the cursor."""

    title = "Corrections"
    about = "Everyone in the room is told of each correction."
    label_width = 12

    def __init__(self, context: Context, session: Session, plan: Plan, match: Match | None) -> None:
        super().__init__(context, session)
        self._room, self._plan, self._tournament = session.room, plan, plan.tournament
        self._match, self._stands_in = match, not session.is_owner

    def items(self) -> list[Item]:
        if self._stands_in:
            owner = f"Only {self._room.owner if self._room else 'the owner'} can correct results."
            return [self._break(), Item(owner, enter=self.back, verb="back")]
        return [*(self._for_match(self._match) if self._match else ()), *self._for_all()]

    def _for_match(self, match: Match) -> Iterator[Item]:
        tournament = self._tournament
        yield Item("Match", self._name(match), "◄ and ► choose another.", change=self._step)
        if match.state == State.CALLED:
            extend = m.ExtendCall(match.id, 60 * _EXTENSION_MINUTES)
            yield self._order(f"  Give them {_EXTENSION_MINUTES} more minutes", extend)
        players = [who for who in match.players if who is not None]
        for who in (
            players if len(players) == 2 and not traits_of(tournament.format).for_points else ()
        ):
            if who != match.winner:
                label = f"  Award it to {tournament.entrants[who].name}"
                yield self._order(label, m.AwardMatch(match.id, who), _KNOCK_ON)
        decided = match.state == State.OVER or any(match.score)
        if decided:
            yield self._order("  Undo its last result", m.UndoResult(match.id), _KNOCK_ON)
        if decided or match.state == State.PLAYING:
            yield self._order("  Play it again from the start", m.ReplayMatch(match.id), _KNOCK_ON)

    def _for_all(self) -> Iterator[Item]:
        tournament = self._tournament
        if tournament.latest in self._plan.matches:
            latest = self._plan.matches[tournament.latest]
            note = f"{self._name(latest)}. {_KNOCK_ON}"
            yield self._order("Undo the newest result", m.UndoResult(latest.id), note)
        if tournament.finished:
            return
        if open_matches(tournament):
            yield self._break()
        yield self._choice("Add a late arrival…", list(self._arrivals()), "Nobody else is here.")
        entrants = enumerate(tournament.entrants)
        active = [(x.name, m.Withdraw(who)) for who, x in entrants if not (x.withdrawn or x.done)]
        yield self._choice("Withdraw someone…", active, "Nobody is left.")
        text = "The places stand as they are, and rounds in play are called off."
        end = partial(self._send, m.EndTournament())
        question = Confirm(self.context, "End the tournament?", text, "end it", end)
        yield Item("End the tournament now…", enter=partial(Push, question))

    def _break(self) -> Item:
        pause, note = m.ExtendCall(None, 60 * _BREAK_MINUTES), "For all who are called."
        return self._order(f"Take a break of {_BREAK_MINUTES} minutes", pause, note)

    def _arrivals(self) -> Iterator[tuple[str, m.Message]]:
        for member in self._room.members if self._room else ():
            entrant = entrant_of(self._tournament, member.id)
            if entrant is None or self._tournament.entrants[entrant].withdrawn:
                yield member.name, m.AddEntrant(member.id)

    def _name(self, match: Match) -> str:
        return f"{self._plan.title(match)}: {match_name(self._tournament, match)}"

    def _step(self, direction: int) -> None:
        if self._match:
            matches = self._plan.matches
            self._match = matches[stepped(sorted(matches), self._match.id, direction)]

    def _choice(self, label: str, people: Sequence[tuple[str, m.Message]], nobody: str) -> Item:
        items = [self._order(*person) for person in people] or [Item(nobody, enter=self.back)]
        return Item(label, enter=lambda: Push(Picker(self.context, label.rstrip("…"), items)))

    def _order(self, label: str, request: m.Message, note: str = "") -> Item:
        return Item(label, "", note, partial(self._send, request))

    def _send(self, request: m.Message) -> Intents:
        return [Send(request), self.back()]

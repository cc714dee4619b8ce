"""A room while its tournament runs, and when it has just ended."""

from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.tournaments import State

from ...cells.canvas import Canvas, Row, cells, pad
from ...drawing.bracket import Marks
from ...drawing.chat import chat_rows
from ...drawing.page import Area, draw_box, draw_footer, draw_rows, flowed, paragraph
from ...drawing.standings import leader_rows, match_row
from ...drawing.windows import USUAL_SIZE
from ...net.events import Called, SessionEvent
from ...net.tournament import open_matches
from ...ui.bindings import Binding, Button, on
from ...ui.intents import Intents, Notify, Send, WakeAt
from ...ui.screen import Push
from .chat import ChatBox
from .corrections import CorrectionsMenu
from .lazy_screens import people_binding, warm_up_binding
from .leaving import ask_to_leave
from .more import more_bindings
from .next_step import call_text, called_match, next_step, ready_binding, time_to_ready
from .room import RoomScreen
from .shared import Shared
from .tournament_view import TournamentView, View

_SIDE_FROM_WIDTH, _LEAST_SIDE, _MOST_SIDE = 118, 34, 44


class TournamentScreen(TournamentView):
    about = (
        "When your match is up you are called, and must ready before its clock runs out. "
        "Meanwhile, watch any match or warm up. ○ marks who is called, and ● who is ready. "
        "The director goes from match to match by itself, for a spare screen."
    )

    def __init__(self, shared: Shared, tournament: m.Tournament) -> None:
        super().__init__(shared.context, shared.connection.session, tournament)
        self._shared = shared

    def bindings(self) -> list[Binding]:
        shared, session = self._shared, self.session
        chat = on("tab", "chat", lambda: Push(ChatBox(shared)))
        correcting = on("h", "correct" if session.is_host else "", self._correct)
        if self.tournament.finished:
            replays = on("r", "replays", self.replays)
            room = on("escape enter", "room", shared.put_away)
            return [*self.view_bindings(), replays, chat, correcting, room]
        return [
            *self._enter_bindings(),
            on("n", "next match" if open_matches(self.tournament) else "", self._next_match),
            shared.director.binding(),
            *self.view_bindings(),
            chat,
            warm_up_binding(shared),
            people_binding(shared),
            correcting,
            *more_bindings(shared, lambda: Push(RoomScreen(shared, visiting=True))),
            on("escape", "lobby", partial(ask_to_leave, shared)),
        ]

    def buttons(self) -> list[Button]:
        """People are under More too."""
        return [each for each in super().buttons() if each.key != "p"]

    def hear(self, event: SessionEvent) -> None:
        if isinstance(event, Called):
            self.picked = None

    def tick(self) -> Intents:
        called = any(match.state == State.CALLED for match in self.tournament.matches)
        return WakeAt(self.context.now // 1 + 1) if called and not self.covered else None

    def draw(self, canvas: Canvas) -> None:
        outer, marks = draw_footer(canvas, self.theme, self.hints()), self._marks()
        if wide := outer.width >= _SIDE_FROM_WIDTH:
            side = max(_LEAST_SIDE, min(outer.width // 5, _MOST_SIDE))
            outer = outer._replace(width=outer.width - side)
            self._draw_side(canvas, outer._replace(x=outer.width, width=side), marks)
        area = self.draw_frame(canvas, outer, f"Room {self.tournament.room}")
        below = self._foot(marks, area.width, with_chat=not wide)
        above = area._replace(height=area.height - len(below))
        draw_rows(canvas, area._replace(y=above.bottom), below)
        self.draw_view(canvas, above, marks)

    def open_match(self) -> Intents:
        if (match := self.chosen) and match in open_matches(self.tournament):
            return Send(m.Watch(match.id))
        if match and match.state == State.OVER:
            return self.replays()
        return Notify("that match is not up yet")

    def _enter_bindings(self) -> list[Binding]:
        me, chosen = self.session.me, self.chosen
        if me and called_match(self.session):
            return [ready_binding(me)]
        enter = on("enter", "watch", self.open_match)
        if chosen and chosen.id == self.session.watching and not self.session.round:
            enter = on("enter", "stop watching", partial(Send, m.Watch()))
        tournament, entrant = self.tournament, self.session.entrant
        is_on = any(match.state == State.PLAYING for match in tournament.matches)
        if is_on or not me or entrant is None or tournament.entrants[entrant].done:
            return [enter]
        return [enter, ready_binding(me, "ready early", "r")]  # which ends a break

    def _next_match(self) -> None:
        if ring := [match.id for match in open_matches(self.tournament)]:
            here = self.chosen.id if self.chosen else -1
            self.picked = next((id for id in ring if id > here), ring[0])

    def _correct(self) -> Intents:
        if not self.session.is_host:
            return Notify("only the host can do that")
        return Push(CorrectionsMenu(self.context, self.session, self.plan, self.chosen))

    def _marks(self) -> Marks:
        session, tournament, now = self.session, self.tournament, self.context.now
        ready = {each.id for each in session.room.members if each.ready} if session.room else set()
        return Marks(
            session.entrant,
            frozenset(who for who, each in enumerate(tournament.entrants) if each.member in ready),
            {match.id: time_to_ready(session, match, now) for match in open_matches(tournament)},
        )

    def _foot(self, marks: Marks, width: int, *, with_chat: bool) -> list[Row]:
        theme, session, chosen = self.theme, self.session, self.chosen
        wording = self.context.wording
        rows = (chat_rows(session.chat, theme, 2 * width, 1) or [[]]) if with_chat else []
        if width + 4 < USUAL_SIZE.width:
            rows = [[], [], *chat_rows(session.chat, theme, width, 2)][-2:]
        if self.view() is View.PODIUM:
            return rows
        if chosen:
            title = cells(f"{self.plan.title(chosen)}: ", theme.muted)
            rows += flowed([title + match_row(self.tournament, chosen, theme, marks)], width)
        if call := call_text(session, self.context.now, wording.press("enter", "ready")):
            style = theme.filled("warn")
            lines = paragraph(call, style, width - 1)
            rows += [pad(cells(" ", style) + line, width, style) for line in lines]
        elif chosen and chosen.id == session.watching and chosen.state == State.CALLED:
            rows += paragraph("You will see this match as soon as it starts.", theme.warn, width)
        elif not self.tournament.finished:
            rows += paragraph(next_step(session, wording), theme.warn, width)
        return rows

    def _draw_side(self, canvas: Canvas, outer: Area, marks: Marks) -> None:
        theme, tournament, third = self.theme, self.tournament, outer.height // 3
        up = sorted(open_matches(tournament), key=lambda match: match.state != State.PLAYING)
        panels = {"Now": [match_row(tournament, match, theme, marks) for match in up]}
        if self.view() is not View.STANDINGS:
            panels["Standings"] = leader_rows(tournament, theme, marks, outer.width - 4)
        for title, rows in panels.items():
            if len(rows) > (most := third - 2):
                rows[most - 1 :] = [cells(f"and {len(rows) - most + 1} more", theme.muted)]
            if height := len(rows) and len(rows) + 2:
                inside = draw_box(canvas, theme, outer._replace(height=height), title, airy=False)
                draw_rows(canvas, inside, rows)
                outer = outer._replace(y=outer.y + height, height=outer.height - height)
        inside = draw_box(canvas, theme, outer, "Chat", airy=False)
        draw_rows(canvas, inside, chat_rows(self.session.chat, theme, inside.width, inside.height))

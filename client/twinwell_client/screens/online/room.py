"""A room between rounds: who is here, who is ready, and what has been said."""

from functools import partial

from twinwell_engine import Rules
from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted

from ...cells.canvas import Canvas, Row
from ...drawing.chat import chat_rows
from ...drawing.guide import how_to_play
from ...drawing.lists import columns_row, draw_list
from ...drawing.page import Area, draw_box, draw_rows, draw_split_page, paragraph
from ...drawing.words import handicap, room_summary, team_name
from ...ui.bindings import Binding, Cursor, on
from ...ui.intents import Act, Intents, Notify, Send
from ...ui.screen import Push, Screen
from ..solo.by_mode import tutorial
from .chat import ChatBox
from .inviting import invitation_rows, inviting_bindings
from .leaving import ask_to_leave
from .more import more_bindings
from .next_step import next_step, ready_binding
from .room_form import RoomForm
from .room_menus import BotMenu, MemberMenu
from .shared import Shared
from .warm_up import warm_up_binding

_FEWEST_CHAT_ROWS = 2
_ROWS_BESIDES = 8  # of the page, that neither the invitation nor the list of people may take


class RoomScreen(Screen):
    about = (
        "A round starts when two or more are seated and all are ready. The host, marked ★, sets "
        "the rules, adds bots, and can start without those who are not ready."
    )
    row_key = "p"

    def __init__(self, shared: Shared, *, visiting: bool = False) -> None:
        """During a tournament it is only visited, from the bracket."""
        super().__init__(shared.context)
        self._visiting = visiting
        self._shared, self._connection, self._session = (
            shared,
            shared.connection,
            shared.connection.session,
        )
        members = self._session.room.members if self._session.room else []
        self._cursor = Cursor(members.index(me) if (me := self._session.me) else 0)

    def bindings(self) -> list[Binding]:
        context, session = self.context, self._session
        where = "leave" if self._connection.plan.bot_level else "lobby"
        leave = on("escape", where, partial(ask_to_leave, self._shared))
        leave = on("escape", "back", self.back) if self._visiting else leave
        if not (room := session.room) or not (me := session.me):
            return [leave]
        watching = me.role == m.Role.WATCHING
        switch = partial(Send, m.SetWatching(not watching))
        moving = self._cursor.binding(len(room.members))

        def hosts(key: str, meaning: str, act: Act) -> Binding:
            refuse = partial(Notify, "only the host can do that")
            return on(key, meaning, act) if session.is_host else on(key, "", refuse)

        add_bot = hosts("b", "add bot", lambda: Push(BotMenu(context, session)))
        return [
            on("enter", "take a seat", switch) if watching else ready_binding(me),
            on("tab", "chat", lambda: Push(ChatBox(self._shared))),
            warm_up_binding(self._shared),
            on("w", "" if watching else "watch", switch),
            on("o", "options", lambda: Push(RoomForm(context, session))),
            *([add_bot] if m.BOTS in session.features else []),
            hosts("g", "start now", partial(Send, m.Start())),
            Binding("↑ ↓ P", "player", {**moving.acts, "p": partial(self._change_member, room)}),
            on("t", "tutorial", lambda: Push(tutorial(context))),
            *inviting_bindings(self._shared),
            *more_bindings(self._shared),
            leave,
        ]

    def draw(self, canvas: Canvas) -> None:
        theme, room, wording = self.theme, self._session.room, self.context.wording
        if room is None:
            return
        note = room_summary(room.options) + (" · password" if room.locked else "")
        if room.owner and not any(x.name == room.owner and x.id == room.host for x in room.members):
            note += f" · {room.owner}'s room"
        if self._session.people > sum(not member.bot for member in room.members):
            note += f" · {self._session.people} people on the server"
        area, side = draw_split_page(canvas, theme, f"Room {room.name}", note, self.hints(), "Chat")
        spare = area.height - _ROWS_BESIDES - len(room.members)
        top = [*invitation_rows(self._shared, area.width - 1, spare), []]
        mode = paragraph(self.context.keyboard_mode, theme.muted, area.width - 1)
        free = area.height - len(top) - len(mode) - 3
        people = Area(area.x, area.y + len(top), area.width, 0)
        people = people._replace(height=min(len(room.members), free - _FEWEST_CHAT_ROWS))
        canvas.block(area.x + 1, area.y, top)
        rows = [self._member_row(room, member) for member in room.members]
        draw_list(canvas, theme, people, rows, self._cursor.within(len(rows)), bar=False)
        status = next_step(self._session, wording)
        if room.last_match:
            score = ", ".join(f"{name} {wins}" for name, wins in room.last_match)
            canvas.text(
                area.x + 1, people.bottom, f"Last match: {score}", theme.text, area.width - 1
            )
        if len(room.members) == 1 and self._session.is_host and m.BOTS in self._session.features:
            status += f" {wording.press('b', 'add bot')} for a bot."
        canvas.text(area.x + 1, people.bottom + 1, status, theme.warn, area.width - 1)
        talk = side or Area(area.x + 1, people.bottom + 3, area.width - 1, free - people.height)
        canvas.block(talk.x, talk.y, chat_rows(self._session.chat, theme, talk.width, talk.height))
        canvas.block(area.x + 1, area.bottom - len(mode), mode)
        if side:
            self._draw_how_to_play(
                canvas, room, area._replace(y=people.bottom + 3, height=free - people.height - 1)
            )

    def _draw_how_to_play(self, canvas: Canvas, room: m.RoomView, free: Area) -> None:
        """A guest who came by link has seen no manual, and has time to read while waiting."""
        rules = Rules.from_data(room.options.rules)
        rows = how_to_play(self.context.shown_keys, rules, self.theme, free.width - 4)
        if (height := len(rows) + 2) <= free.height:
            box = free._replace(y=free.bottom - height, height=height)
            draw_rows(canvas, draw_box(canvas, self.theme, box, "How to play"), rows)

    def _change_member(self, room: m.RoomView) -> Intents:
        return Push(MemberMenu(self.context, self._session, room.members[self._cursor.index]))

    def _member_row(self, room: m.RoomView, member: m.MemberView) -> Row:
        theme, ping = self.theme, self._session.pings.get(member.id)
        if member.away or member.role != m.Role.SEATED:
            state = ("no link", theme.bad) if member.away else (member.role, theme.muted)
        else:
            state = ("● ready", theme.good) if member.ready else ("○ not ready", theme.muted)
        wins = counted(member.wins, "win")
        parts = (
            ("★" if member.id == room.host else "", -2, theme.warn),
            (member.name, 16, theme.accent if member.id == self._session.id else theme.bold),
            ("bot" if member.bot else "muted" if member.muted else "", 5, theme.muted),
            (state[0], 11, state[1]),
            (team_name(member.team), 6, theme.pieces["IOTS"[member.team - 1]]),
            (handicap(member.attack_percent, member.garbage_rows), 13, theme.warn),
            (wins, -7, theme.text),
            ("" if ping is None else f"{ping} ms", -6, theme.muted),
        )
        return columns_row(parts, theme.text)

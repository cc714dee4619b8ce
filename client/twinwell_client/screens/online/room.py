"""A room between rounds: who is here and ready, how the evening stands, and what has been said."""

from functools import partial

from twinwell_engine import Rules
from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted

from ...cells.canvas import Canvas, Row, cells, pad
from ...controls.control import Device
from ...drawing.chat import chat_rows, whole_chat
from ...drawing.clickable import RowTarget, Target
from ...drawing.guide import garbage_rows, how_to_play
from ...drawing.lists import MARGINS, draw_list, list_height
from ...drawing.page import Area, draw_split_page, paragraph
from ...drawing.room_cards import Card, draw_cards, offers_card, score_cards
from ...drawing.scrolling import Scroll, draw_scrolled
from ...drawing.tables import Field, table
from ...drawing.windows import USUAL_SIZE
from ...drawing.words import handicap, room_summary, team_name
from ...ui.bindings import Binding, Button, Cursor, on
from ...ui.intents import Act, Intents, Notify, Send
from ...ui.screen import Push, Screen
from ..first_question import FirstQuestion
from . import lazy_screens
from .chat import ChatBox
from .inviting import invitation_rows, inviting_bindings
from .leaving import ask_to_leave
from .more import more_bindings
from .next_step import next_step, ready_binding
from .shared import Shared

_COLUMNS = [("", width) for width in (-2, 16, 5, 11, 6, 13, -7, -6)]
_FEWEST_CHAT_ROWS, _FEWEST_CHAT_ROWS_ON_A_PHONE = 2, 5
_MOST_CHAT_ROWS_BEFORE_TIPS = 8  # the cards for a newcomer give way to this much talk
_MOST_SCORE_ROWS = 3
_ROWS_BESIDES = 8  # of the page, that neither the invitation nor the list of people may take
_OFFERS = (
    ("b", "Play a bot"),
    ("a", "Sprint and other solo games"),
    ("u", "Warm up under these rules"),
    ("s", "Your keys, DAS and ARR"),
    ("t", "Learn in three minutes"),
)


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
        self._chat_scroll, self._chat_top = Scroll(from_end=True), 0
        self._question = FirstQuestion(self.context)

    def tick(self) -> Intents:
        return self._question.tick()

    def bindings(self) -> list[Binding]:
        shared, session = self._shared, self._session
        where = "leave" if self._connection.plan.bot_level else "lobby"
        where = "back" if shared.bot_game.way_back else where
        leave = on("escape", where, partial(ask_to_leave, shared))
        leave = on("escape", "back", self.back) if self._visiting else leave
        if not (room := session.room) or not (me := session.me):
            return [leave]
        watching = me.role == m.Role.WATCHING
        switch = partial(Send, m.SetWatching(not watching))
        moving = self._cursor.binding(len(room.members))

        def hosts(key: str, meaning: str, act: Act) -> Binding:
            refuse = partial(Notify, "only the host can do that")
            return on(key, meaning, act) if session.is_host else on(key, "", refuse)

        bots = partial(lazy_screens.bots, shared)
        tutorial = partial(lazy_screens.tutorial, shared)
        add_bot = on("b", "add bot" if session.is_host else "play a bot", bots)
        # Between two, it would do only what Enter does.
        start_now = "start now" if len(room.members) > 2 else ""
        return [
            *self._question.bindings(),
            on("enter", "take a seat", switch) if watching else ready_binding(me),
            on("tab", "chat", lambda: Push(ChatBox(shared))),
            lazy_screens.warm_up_binding(shared),
            on("w", "" if watching else "watch", switch),
            on("o", "options", partial(lazy_screens.options, shared)),
            *([add_bot] if m.BOTS in session.features else []),
            on("a", "solo", partial(lazy_screens.solo, shared)),
            hosts("g", start_now, partial(Send, m.Start())),
            Binding("↑ ↓ P", "player", {**moving.acts, "p": partial(self._change_member, room)}),
            on("t", "" if self.theme.for_fingers else "tutorial", tutorial),
            *inviting_bindings(shared),
            *more_bindings(shared),
            leave,
        ]

    def buttons(self) -> list[Button]:
        by_row = self.theme.for_fingers
        return [each for each in super().buttons() if not (by_row and each.key == self.row_key)]

    def click(self, target: Target | None) -> Intents:
        if isinstance(target, RowTarget) and self.theme.for_fingers:
            self._cursor.index = target.row
            return self.press(self.row_key)
        return super().click(target)

    def drag(self, columns: int, rows: int, from_row: int) -> None:
        on_people = from_row < self._chat_top and self.scroll.most
        (self.scroll if on_people else self._chat_scroll).by(rows)

    def draw(self, canvas: Canvas) -> None:
        theme, room = self.theme, self._session.room
        if room is None:
            return
        title, note = f"Room {room.name}", self._note(room)
        area, side = draw_split_page(canvas, theme, title, note, self.hints(), "Chat")
        area = self._question.draw(canvas, area)
        width, narrow = area.width - 1, canvas.width < USUAL_SIZE.width
        records = [self._record(room, member) for member in room.members]
        members = table(_COLUMNS, records, theme, area.width - MARGINS)
        height, news = list_height(theme, members.entries), self._news(room, width)
        top: list[Row] = []
        if self._leads_with_invitation(room):
            top = [*invitation_rows(self._shared, width, area.height - _ROWS_BESIDES - height), []]
        free = area.height - len(top) - len(news) - 1
        for_chat = _FEWEST_CHAT_ROWS_ON_A_PHONE if theme.for_fingers else _FEWEST_CHAT_ROWS
        mode = paragraph(self.context.keyboard_mode, theme.muted, width)
        is_crowded = narrow and height + for_chat + len(mode) >= free
        if theme.for_fingers or is_crowded or (room.last_round and not side):
            mode = []  # the help has it
        free -= len(mode)
        people = Area(area.x, area.y + len(top), area.width, min(height, free - for_chat))
        canvas.block(area.x + 1, area.y, top)
        chosen = self._cursor.within(len(records))
        draw_list(canvas, theme, people, members, chosen, self.scroll, bar=False)
        canvas.block(area.x + 1, people.bottom, news)
        rest = Area(area.x, people.bottom + len(news) + 1, area.width, free - people.height)
        said = 0 if room.last_round else min(len(self._session.chat), _MOST_CHAT_ROWS_BEFORE_TIPS)
        for_cards = rest.height - (0 if side else max(for_chat, said))
        self._chat_top = draw_cards(
            canvas, theme, rest._replace(height=for_cards), self.cards(room)
        )
        below = Area(area.x + 1, self._chat_top, width, rest.bottom - self._chat_top)
        self._draw_chat(canvas, side or below)
        canvas.block(area.x + 1, area.bottom - len(mode), mode)

    def _leads_with_invitation(self, room: m.RoomView) -> bool:
        """A phone's first rows go to who is here."""
        return not self.theme.for_fingers or len(room.members) == 1

    def _note(self, room: m.RoomView) -> str:
        note = room_summary(room.options) + (" · password" if room.locked else "")
        if room.owner and not any(x.name == room.owner and x.id == room.host for x in room.members):
            note += f" · {room.owner}'s room"
        if self._session.people > sum(not member.bot for member in room.members):
            note += f" · {self._session.people} people on the server"
        return note

    def _news(self, room: m.RoomView, width: int) -> list[Row]:
        """The last match, and what to do next."""
        theme, session, wording = self.theme, self._session, self.context.wording
        score = ", ".join(f"{name} {wins}" for name, wins in room.last_match or ())
        status = next_step(session, wording)
        if len(room.members) == 1 and session.is_host and m.BOTS in session.features:
            why = "to play now" if theme.for_fingers else "for a bot"
            status += f" {wording.press('b', 'add bot')} {why}."
        last = paragraph(score and f"Last match: {score}", theme.text, width)
        if len(last) > _MOST_SCORE_ROWS:  # of a crowd
            last[_MOST_SCORE_ROWS - 1 :] = paragraph("and others", theme.text, width)
        step = paragraph(status, theme.warn, width)
        seated = [each.ready for each in room.members if each.role == m.Role.SEATED]
        count = cells(f"{sum(seated)} of {len(seated)} ready ", theme.muted)
        if len(seated) > 2 and len(step) == 1 and len(step[0] + count) < width:
            step = [pad(step[0], width - len(count), theme.text) + count]
        return last + step

    def cards(self, room: m.RoomView) -> list[Card]:
        """A guest who came by link has seen no manual, and has time to read while waiting."""
        context, theme = self.context, self.theme
        cards = score_cards(room, self._session.id, theme)
        if not self._leads_with_invitation(room):
            cards.append(Card("Invitation", partial(invitation_rows, self._shared)))
        if context.device is not Device.KEYS:  # its buttons say the rest
            return [*cards, Card("How to play", lambda width, most: garbage_rows(theme, width))]
        rules = Rules.from_data(room.options.rules)
        keys = Card("How to play", partial(how_to_play, context.shown_keys, rules, theme))
        offers = [x for x in _OFFERS if x[0] != "b" or m.BOTS in self._session.features]
        return [*cards, keys, offers_card("While you wait", offers, theme)]

    def _draw_chat(self, canvas: Canvas, area: Area) -> None:
        theme, chat = self.theme, self._session.chat
        if theme.for_fingers:
            rows = whole_chat(chat, theme, area.width)
            draw_scrolled(canvas, theme, area, rows, self._chat_scroll)
        else:
            canvas.block(area.x, area.y, chat_rows(chat, theme, area.width, area.height))

    def _change_member(self, room: m.RoomView) -> Intents:
        from .room_menus import MemberMenu

        return Push(MemberMenu(self.context, self._session, room.members[self._cursor.index]))

    def _record(self, room: m.RoomView, member: m.MemberView) -> list[Field]:
        theme, ping = self.theme, self._session.pings.get(member.id)
        if member.away or member.role != m.Role.SEATED:
            state = ("no link", theme.bad) if member.away else (member.role, theme.muted)
        else:
            state = ("● ready", theme.good) if member.ready else ("○ not ready", theme.muted)
        return [
            ("★" if member.id == room.host else "", theme.warn),
            (member.name, theme.accent if member.id == self._session.id else theme.bold),
            ("bot" if member.bot else "muted" if member.muted else "", theme.muted),
            state,
            (team_name(member.team), theme.pieces["IOTS"[member.team - 1]]),
            (handicap(member.attack_percent, member.garbage_rows), theme.warn),
            (counted(member.wins, "win"), theme.text),
            ("" if ping is None else f"{ping} ms", theme.muted),
        ]

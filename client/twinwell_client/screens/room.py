"""A room between rounds: who is here, who is ready, and what has been said."""

import shlex
from collections.abc import Callable

from twinwell_protocol import messages as m
from twinwell_protocol.limits import DEFAULT_ROOM

from ..drawing.guide import keyboard_mode
from ..drawing.widgets import Area, Hint, chat_rows, columns_row, draw_list, draw_page, paragraph
from ..drawing.words import handicap, room_summary, team_name, what_next
from ..terminal.canvas import Canvas, Row, cells, wrap
from ..visit import Visit
from .chat import ChatBox
from .ladder import LadderScreen
from .room_form import RoomForm
from .room_menus import BotMenu, MemberMenu
from .screen import Screen, moved
from .settings import SettingsScreen
from .shell import Shell

_FEWEST_CHAT_ROWS = 2
_INVITING = "friends type: "


class RoomScreen(Screen):
    about = (
        "A round starts when two or more are seated and all are ready. The host, marked ★, sets "
        "the rules, adds bots, and can start without those who are not ready."
    )

    def __init__(self, shell: Shell, visit: Visit, leave: Callable[[], None]) -> None:
        super().__init__(shell)
        self._visit, self._session, self._leave = visit, visit.session, leave
        members = self._session.room.members if self._session.room else []
        self._chosen = members.index(me) if (me := self._session.me) else 0

    def hints(self) -> list[Hint]:
        me = self._session.me
        watching = me is not None and me.role == "watching"
        hosting = [("O", "options"), ("B", "add bot"), ("G", "start now")]
        return [
            ("Enter", "take a seat" if watching else "not ready" if me and me.ready else "ready"),
            ("Tab", "chat"),
            *([] if watching else [("W", "watch")]),
            *(hosting if self._session.is_host else []),
            ("↑ ↓ P", "player"),
            ("L", "ladder"),
            ("S", "settings"),
            ("Esc", "leave" if self._visit.plan.bot_level else "lobby"),
        ]

    def draw(self, canvas: Canvas, now: float) -> None:
        theme, room = self.theme, self._session.room
        if room is None:
            return
        note = room_summary(room.options) + " · password" * room.locked
        if self._session.people > sum(not member.bot for member in room.members):
            note += f" · {self._session.people} people on the server"
        area = draw_page(canvas, theme, f"Room {room.name}", note, self.hints())
        top = [*self._invitation(room, area.width - 1), []]
        mode = paragraph(keyboard_mode(self.shell.console.key_release), theme.muted, area.width - 1)
        free = area.height - len(top) - len(mode) - 3
        people = Area(area.x, area.y + len(top), area.width, 0)
        people = people._replace(height=min(len(room.members), free - _FEWEST_CHAT_ROWS))
        self._chosen = moved(self._chosen, "", len(room.members))
        canvas.block(area.x + 1, area.y, top)
        rows = [self._member_row(room, member) for member in room.members]
        draw_list(canvas, theme, people, rows, self._chosen, bar=False)
        status = what_next(room, self._session.id)
        status += " Press B for a bot." if len(room.members) == 1 and self._session.is_host else ""
        canvas.text(area.x + 1, people.bottom + 1, status, theme.warn, area.width - 1)
        chat = chat_rows(self._session.chat, theme, area.width - 1, free - people.height)
        canvas.block(area.x + 1, people.bottom + 3, chat)
        canvas.block(area.x + 1, area.bottom - len(mode), mode)

    def press(self, name: str, now: float) -> None:
        shell, session, room, me = self.shell, self._session, self._session.room, self._session.me
        if not room or not me:
            return
        self._chosen = moved(self._chosen, name, len(room.members))
        watching = me.role == "watching"
        if name == "w" or (name == "enter" and watching):
            session.send(m.SetWatching(not watching))
        elif name == "enter":
            session.send(m.SetReady(not me.ready))
        elif name == "tab":
            shell.push(ChatBox(shell, session))
        elif (
            name == "p"
            and not session.is_host
            and not (room.options.teams and room.members[self._chosen] == me)
        ):
            shell.notify("only the host can change a player, except for your own team")
        elif name == "p":
            shell.push(MemberMenu(shell, session, room.members[self._chosen]))
        elif name == "l":
            shell.push(LadderScreen(shell, session))
        elif name == "s":
            shell.push(SettingsScreen(shell))
        elif name in ("o", "b", "g") and not session.is_host:
            shell.notify("only the host can do that")
        elif name == "o":
            shell.push(RoomForm(shell, session))
        elif name == "b":
            shell.push(BotMenu(shell, self._visit))
        elif name == "g":
            session.send(m.Start())

    def back(self) -> None:
        self._leave()

    def _invitation(self, room: m.RoomView, width: int) -> list[Row]:
        theme, address = self.theme, self._visit.plan.address
        lines = (
            [f"{_INVITING}tetris-client {address.server}"] if address else self._visit.invitation
        )
        if address and address.host in ("localhost", "127.0.0.1", "::1"):
            lines = []  # no friend could use it
        rows = []
        for line in lines:
            if line.startswith(_INVITING):
                program, server, *flags = line.removeprefix(_INVITING).split()
                where = server if room.name == DEFAULT_ROOM else f"{server}/{room.name}"
                command = cells(shlex.join([program, where, *flags]), theme.good)
                rows += wrap(cells("Friends type: ", theme.text) + command, width)
            else:
                rows += paragraph(line.removeprefix("note: "), theme.muted, width)
        return rows

    def _member_row(self, room: m.RoomView, member: m.MemberView) -> Row:
        theme, ping = self.theme, self._session.pings.get(member.id)
        if member.away or member.role != "seated":
            state = ("no link", theme.bad) if member.away else (member.role, theme.muted)
        else:
            state = ("● ready", theme.good) if member.ready else ("○ not ready", theme.muted)
        wins = f"{member.wins} win{'' if member.wins == 1 else 's'}"
        parts = (
            ("★" if member.id == room.host else "", -2, theme.warn),
            (member.name, 16, theme.accent if member.id == self._session.id else theme.bold),
            ("bot" if member.bot else "", 3, theme.muted),
            (state[0], 11, state[1]),
            (team_name(member.team), 6, theme.pieces["IOTS"[member.team - 1]]),
            (handicap(member.attack_percent, member.garbage_rows), 13, theme.warn),
            (wins, -8, theme.text),
            ("" if ping is None else f"{ping} ms", -7, theme.muted),
        )
        return columns_row(parts, theme.text)

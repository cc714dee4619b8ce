"""The list of rooms, with the top of the ladder."""

from collections.abc import Callable

from twinwell_protocol import messages as m
from twinwell_protocol.checks import room_name

from ..drawing.widgets import Area, Hint, columns_row, draw_list, draw_page
from ..drawing.words import listed
from ..terminal.canvas import Canvas, Row
from ..visit import Visit
from .dialogs import Prompt
from .ladder import LadderScreen, draw_ladder
from .replay_lists import ServerReplays
from .room_form import RoomForm
from .screen import NEVER, Screen, moved
from .settings import SettingsScreen
from .shell import Shell

_LADDER_SECONDS = 10.0


class LobbyScreen(Screen):
    about = "Rooms on this server. An unlisted room is reached by its name."

    def __init__(self, shell: Shell, visit: Visit, leave: Callable[[], None]) -> None:
        super().__init__(shell)
        self._visit, self._session, self._leave = visit, visit.session, leave
        self._chosen = ""  # by name, since the list changes under the cursor
        self._ladder_due = -NEVER

    def hints(self) -> list[Hint]:
        return [
            ("↑ ↓", "move"),
            ("Enter", "join"),
            ("W", "watch"),
            ("N", "new room"),
            ("J", "join by name"),
            ("L", "ladder"),
            ("R", "replays"),
            ("S", "settings"),
            ("Esc", "disconnect"),
        ]

    def tick(self, now: float) -> float:
        if now >= self._ladder_due:
            self._ladder_due = now + _LADDER_SECONDS
            self._session.send(m.AskLadder())
        return self._ladder_due

    def draw(self, canvas: Canvas, now: float) -> None:
        theme, session, address = self.theme, self._session, self._visit.address
        note = f"{session.name} on {address.server}" if address else ""
        area = draw_page(canvas, theme, "Lobby", note, self.hints())
        rungs = session.records.ladder or []
        ladder_rows = min(len(rungs) + 1, area.height // 3) if rungs else 0
        rooms = Area(area.x, area.y + 1, area.width, area.height - ladder_rows - 2)
        heading = self._row(area, "Room", "Seats", "Rules", "State", "Players")
        canvas.put(area.x + 1, area.y, [(text, theme.muted) for text, _ in heading])
        draw_list(
            canvas, theme, rooms, [self._room_row(area, r) for r in session.rooms], self._index
        )
        if not session.rooms:
            canvas.text(rooms.x + 1, rooms.y + 1, "No rooms yet. Press N to make one.", theme.text)
        if rungs:
            below = Area(area.x, area.bottom - ladder_rows, area.width, ladder_rows)
            draw_ladder(canvas, theme, below, rungs[: ladder_rows - 1], session.name, None)

    def press(self, name: str, now: float) -> None:
        shell, session, rooms = self.shell, self._session, self._session.rooms
        if rooms:
            self._chosen = rooms[moved(self._index, name, len(rooms))].name
        if name in ("enter", "w") and rooms:
            session.join(m.Join(self._chosen, watch=name == "w"))
        elif name in ("n", "enter"):
            shell.push(RoomForm(shell, session))
        elif name == "j":
            question = "The room's name. If there is no such room, it is made."
            shell.push(
                Prompt(shell, "Join", question, lambda t: session.join(m.Join(room_name(t))))
            )
        elif name == "l":
            shell.push(LadderScreen(shell, session))
        elif name == "r":
            shell.push(ServerReplays(shell, session))
        elif name == "s":
            shell.push(SettingsScreen(shell))

    def back(self) -> None:
        self._leave()

    @property
    def _index(self) -> int:
        names = [room.name for room in self._session.rooms]
        return names.index(self._chosen) if self._chosen in names else 0

    def _room_row(self, area: Area, room: m.Listing) -> Row:
        state = ("playing" if room.playing else "waiting") + (", locked" if room.locked else "")
        seats = f"{room.players}/{room.seats}"
        who = listed(room.names, room.players + room.watching)
        return self._row(area, room.name, seats, room.rules, state, who)

    def _row(self, area: Area, *texts: str) -> Row:
        theme = self.theme
        widths = (20, 5, 8, 15, area.width - 55)
        styles = (theme.bold, theme.text, theme.text, theme.text, theme.muted)
        return columns_row(zip(texts, widths, styles, strict=True), theme.text)

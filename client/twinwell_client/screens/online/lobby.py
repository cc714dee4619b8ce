"""The list of rooms, with the top of the ladder and of the daily."""

from collections.abc import Iterator
from functools import partial

from twinwell_protocol import messages as m
from twinwell_protocol.checks import room_name
from twinwell_protocol.counting import listed

from ...cells.canvas import Canvas, Row, cells
from ...drawing.daily import daily_rows
from ...drawing.list_details import glimpse_rows
from ...drawing.lists import MARGINS, draw_list, list_height
from ...drawing.page import Area, draw_rows, draw_split_page, paragraph
from ...drawing.tables import Field, table
from ...runtime import NEVER
from ...ui.bindings import Binding, Cursor, on
from ...ui.dialogs import Prompt
from ...ui.intents import Intents, Send, WakeAt
from ...ui.screen import Push, Screen
from ..replays.lists import ServerReplays
from ..settings.settings import SettingsScreen
from .ladder import LadderScreen, ladder_table
from .past_tournaments import PastTournaments
from .player_key import PlayerKeyMenu
from .room_form import RoomForm
from .season import SeasonScreen
from .shared import Shared

_LADDER_SECONDS = 10.0
_GLIMPSE_SECONDS = 0.5
_EMPTY_ROWS = 3  # for saying that there are no rooms
_COLUMNS = (("Room", 20), ("Seats", 5), ("Rules", 8), ("State", 15))


class LobbyScreen(Screen):
    about = "Rooms on this server. An unlisted room is reached by its name."
    row_key = "enter"

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.context)
        self._shared, self._session = shared, shared.connection.session
        self._cursor = Cursor()
        self._names: list[str] = []
        self._ladder_due = self._glimpse_due = -NEVER
        self._wants_wells = False  # whether the last drawing had room for them

    def bindings(self) -> list[Binding]:
        context, session = self.context, self._session
        question = "The room's name. If there is no such room, it is made."

        def by_name() -> Intents:
            return Push(Prompt(context, "Join", question, self._join_by_name))

        return [
            self._cursor.binding(len(self._names)),
            on("enter", "join", lambda: self._join(watch=False) or self._new_room()),
            on("w", "watch", lambda: self._join(watch=True)),
            on("n", "new room", self._new_room),
            on("j", "join by name", by_name),
            on("d", "daily", self._shared.daily.play),
            on("e", "season", lambda: Push(SeasonScreen(context, session))),
            on("l", "ladder", lambda: Push(LadderScreen(context, session))),
            on("r", "replays", lambda: Push(ServerReplays(context, session))),
            on("p", "tournaments", lambda: Push(PastTournaments(context, session))),
            on("s", "settings", lambda: Push(SettingsScreen(context))),
            on("k", "player key", lambda: Push(PlayerKeyMenu(self._shared))),
            on("escape", "disconnect", self._shared.leave_server),
        ]

    def tick(self) -> Iterator[Intents]:
        # The cursor follows its room, since the list changes under it.
        chosen = self._names[self._cursor.index] if self._names else ""
        self._names = [room.name for room in self._session.rooms]
        self._cursor.index = self._names.index(chosen) if chosen in self._names else 0
        if self.context.now >= self._ladder_due:
            self._ladder_due = self.context.now + _LADDER_SECONDS
            yield [Send(m.AskLadder()), Send(m.AskDaily())]
        yield WakeAt(self._ladder_due)
        if self._names and not self.covered:
            yield self._ask_for_wells()

    def _ask_for_wells(self) -> Iterator[Intents]:
        if self._wants_wells and self.context.now >= self._glimpse_due:
            self._glimpse_due = self.context.now + _GLIMPSE_SECONDS
            yield Send(m.AskGlimpse(self._names[self._cursor.index]))
        if self._session.rooms[self._cursor.index].playing:
            yield WakeAt(max(self._glimpse_due, self.context.now + _GLIMPSE_SECONDS / 2))

    def draw(self, canvas: Canvas) -> None:
        theme, session, address = self.theme, self._session, self._shared.connection.address
        note = f"{session.name} on {address.server}" if address else ""
        room = session.rooms[self._cursor.within(len(session.rooms))] if session.rooms else None
        area, side = draw_split_page(
            canvas, theme, "Lobby", note, self.hints(), room.name if room else ""
        )
        self._wants_wells = bool(side and room and room.playing and not room.locked)
        if side and room:
            draw_rows(canvas, side, self._preview(room, side))
        columns = (*_COLUMNS, ("Players", max(1, area.width - 55)))
        rooms = table(columns, map(self._record, session.rooms), theme, area.width - MARGINS)
        # The rooms have what they need, up to half of the height.
        needed = len(rooms.heading) + max(_EMPTY_ROWS, list_height(theme, rooms.entries)) + 1
        tables = self._tables(area.width, max(area.height - needed, area.height // 2 - 1))
        canvas.block(area.x + 1, area.bottom - len(tables), tables)
        above = area._replace(height=area.height - len(tables) - 1)
        draw_list(canvas, theme, above, rooms, self._cursor.index, self.scroll)
        if not session.rooms:
            text = f"No rooms yet. {self.context.wording.press('n', 'new room')} to make one."
            canvas.block(area.x + 1, area.y + 2, paragraph(text, theme.text, area.width - 1))

    def _tables(self, width: int, height: int) -> list[Row]:
        """The daily's and the ladder's, in about that height."""
        post, me = self._shared.daily, self._session.record_name
        if not (today := post.table):
            return self._top_of_ladder(width, height)
        daily = partial(daily_rows, today, post.date(), me, self.theme, width - MARGINS)
        for_daily = len(daily(height // 2))
        ladder = self._top_of_ladder(width, max(0, height - for_daily - 1))
        return [*daily(height - len(ladder) - 1), [], *ladder] if ladder else daily(height)

    def _top_of_ladder(self, width: int, height: int) -> list[Row]:
        rungs = [rung for rung in self._session.records.ladder or () if rung.rounds][:height]
        ladder = ladder_table(rungs, self._session.record_name, self.theme, width)
        while ladder.entries and len(ladder.rows) > height:
            ladder.entries.pop()
        return ladder.rows if ladder.entries else []

    def _preview(self, room: m.Listing, side: Area) -> list[Row]:
        theme, glimpse = self.theme, self._session.glimpse
        rows = [cells(f"{room.rules} · {room.players} of {room.seats} seats", theme.muted), []]
        if self._wants_wells and glimpse.room == room.name and glimpse.wells:
            return rows + glimpse_rows(glimpse.wells, theme, side.width, side.height - len(rows))
        return rows + [cells(name, theme.bold) for name in room.names]

    def _join(self, *, watch: bool) -> Intents:
        return Send(m.Join(self._names[self._cursor.index], watch=watch)) if self._names else None

    def _join_by_name(self, text: str) -> Intents:
        options = m.RoomOptions(self.context.settings.room_rules.to_data())
        return Send(m.Join(room_name(text), options=options, any_rules=True))

    def _new_room(self) -> Intents:
        return Push(RoomForm(self.context, self._session))

    def _record(self, room: m.Listing) -> list[Field]:
        state = ("playing" if room.playing else "waiting") + (", locked" if room.locked else "")
        seats = f"{room.players}/{room.seats}"
        who = listed(room.names, room.players + room.watching)
        who = " · ".join(filter(None, (room.tournament, who)))
        theme = self.theme
        facts = [(text, theme.text) for text in (seats, room.rules, state)]
        return [(room.name, theme.bold), *facts, (who, theme.muted)]

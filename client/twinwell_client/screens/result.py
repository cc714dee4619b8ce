"""How a round went, and the way into the next."""

from collections.abc import Callable

from twinwell_protocol import messages as m
from twinwell_protocol.rounds import winners

from ..drawing.lettering import large
from ..drawing.round_views import verdict
from ..drawing.widgets import Area, Hint, chat_rows, draw_list, draw_page, table_heading, table_row
from ..drawing.words import (
    bars,
    clock,
    head_to_head,
    listed,
    ordinal,
    player_label,
    room_summary,
    team_letter,
    what_next,
)
from ..net.round import LiveRound
from ..net.session import Session
from ..terminal.canvas import Canvas, Row, cells
from .chat import ChatBox
from .screen import Screen, moved
from .shell import Shell
from .viewer import Loading

_CHART_COLUMNS = 18
_ROOM_FOR_LETTERING = 17  # rows, besides those of the table
_COLUMNS = (
    *(("", -4), ("", 16), ("Wins", -4), ("KOs", -3), ("PPS", -5), ("APM", -6), ("VS", -6)),
    *(("", 0), ("Attack over time", _CHART_COLUMNS), ("", 1)),
)


class ResultScreen(Screen):
    about = (
        "PPS is pieces a second and APM attack a minute. VS is attack plus garbage cleared, per "
        "hundred seconds. ● marks those who are ready for the next round."
    )

    def __init__(
        self, shell: Shell, session: Session, live: LiveRound, dismiss: Callable[[], None]
    ) -> None:
        super().__init__(shell)
        assert live.result
        self._session, self._live, self._result, self._dismiss = session, live, live.result, dismiss
        placings = live.result.placings
        self._order = sorted(range(len(placings)), key=lambda seat: placings[seat].place)
        self._chosen = self._order.index(live.seat) if live.seat is not None else 0
        self._frames = max(1, *(placing.frames for placing in placings))
        self._charts = [[0] * _CHART_COLUMNS for _ in placings]
        for chart, track in zip(self._charts, live.tracks, strict=True):
            for frame, lines in track.attacks:
                chart[min(frame * _CHART_COLUMNS // self._frames, _CHART_COLUMNS - 1)] += lines
        self._peak = max(map(max, self._charts))

    def hints(self) -> list[Hint]:
        me = self._session.me
        again = "not ready" if me and me.ready else "play again"
        return [
            *([] if me and me.role == "watching" else [("Enter", again)]),
            ("Tab", "chat"),
            ("R", "replay"),
            ("↑ ↓", "scroll"),
            ("Esc", "room"),
        ]

    def draw(self, canvas: Canvas, now: float) -> None:
        theme, room = self.theme, self._session.room
        if room is None:
            return
        note = f"{room_summary(room.options)} · {clock(self._frames)}"
        area = draw_page(canvas, theme, f"Room {room.name}", note, self.hints())
        roomy = area.height - len(self._order) >= _ROOM_FOR_LETTERING
        heading = [*(self._lettering() if roomy else []), [], verdict(self._live, theme)]
        heading += [*self._news(), []]
        for y, row in enumerate(heading, area.y):
            canvas.centre(y, row, area.x, area.width)
        titles = table_heading(_COLUMNS, theme)
        x = area.x + max(0, area.width - len(titles) - 2) // 2
        y = area.y + len(heading)
        table = Area(x, y + 1, len(titles) + 2, min(len(self._order), area.bottom - y - 3))
        canvas.put(x + 1, y, titles)
        ready = {member.id for member in room.members if member.ready}
        rows = [self._row(seat, self._live.members[seat] in ready) for seat in self._order]
        draw_list(
            canvas,
            theme,
            table,
            rows,
            self._chosen if len(rows) > table.height else None,
            bar=False,
        )
        status = cells(what_next(room, self._session.id), theme.warn)
        canvas.centre(table.bottom + 1, status, area.x, area.width)
        chat = chat_rows(self._session.chat, theme, area.width - 1, area.bottom - table.bottom - 2)
        canvas.block(area.x + 1, area.bottom - len(chat), chat)

    def press(self, name: str, now: float) -> None:
        self._chosen = moved(self._chosen, name, len(self._order))
        me = self._session.me
        if name == "enter" and me and me.role != "watching":
            self._session.send(m.SetReady(not me.ready))
        elif name == "enter":
            self.back()
        elif name == "tab":
            self.shell.push(ChatBox(self.shell, self._session))
        elif name == "r":
            replay = self._live.replay(self._result)
            self.shell.push(Loading(self.shell, lambda: replay, self._live.seat or 0))

    def back(self) -> None:
        self._dismiss()

    def _lettering(self) -> list[Row]:
        won = winners(self._live.header, self._result.placings)
        if not won or self._live.seat is None:
            return []
        word, colours = ("WIN", "SIO") if self._live.seat in won else ("LOSE", "ZZZZ")
        return [[], *large(word, colours, self.theme)]

    def _news(self) -> list[Row]:
        theme, live, players = self.theme, self._live, self._live.header.players
        rows = []
        if self._result.match_over:
            won = [players[seat].name for seat in winners(live.header, self._result.placings)]
            rows.append(cells(f"The match goes to {listed(won)}", theme.accent))
        for out in live.outs.values():
            if out.forfeit and (len(players) == 2 or out.seat == live.seat):
                rows.append(cells(f"Forfeit: {players[out.seat].name} {out.forfeit}", theme.text))
        if (saved := live.saved) and saved.error:
            rows.append(cells(f"Not saved: {saved.error}", theme.bad))
        elif saved:
            facts = ["Saved on the server"]
            facts += [
                f"rating {old} → {new}" for seat, old, new in saved.ratings if seat == live.seat
            ]
            if saved.head_to_head and live.seat in (0, 1):
                facts.append(head_to_head(*saved.head_to_head[:: -1 if live.seat else 1]))
            rows.append(cells(" · ".join(filter(None, facts)), theme.muted))
        return rows

    def _row(self, seat: int, ready: bool) -> Row:
        theme, placing = self.theme, self._result.placings[seat]
        player, stats, frames = self._live.header.players[seat], placing.stats, placing.frames
        lasted = -(-frames * _CHART_COLUMNS // self._frames)
        parts = (
            (ordinal(placing.place), theme.good if placing.place == 1 else theme.muted),
            (
                f"{team_letter(player.team)} {player_label(player)}".strip(),
                theme.accent if seat == self._live.seat else theme.bold,
            ),
            (str(self._result.wins[seat]), theme.warn),
            (str(placing.knockouts), theme.text),
            (f"{stats.pieces_per_second(frames):.2f}", theme.text),
            (f"{stats.attack_per_minute(frames):.1f}", theme.text),
            (f"{stats.vs_score(frames):.1f}", theme.text),
            ("", theme.text),
            (
                bars(self._charts[seat][:lasted], 0, self._peak),
                theme.pieces["LI"[self._order.index(seat) % 2]],
            ),
            ("●" if ready else "", theme.good),
        )
        return table_row(_COLUMNS, parts, theme)

"""How a round went, and the way into the next."""

from twinwell_protocol import messages as m
from twinwell_protocol.rounds import winners

from ...cells.canvas import Canvas, Row, cells
from ...drawing.chat import chat_rows
from ...drawing.commentary import colour_of
from ...drawing.effects import Effects
from ...drawing.layout import rival_size
from ...drawing.lettering import lettering, score_lettering
from ...drawing.lists import MARGINS, draw_long_table
from ...drawing.page import Area, draw_centred, draw_split_page, flowed, paragraph
from ...drawing.panel import WellView, side_panel
from ...drawing.tables import Field, Table, table
from ...drawing.well import MINIATURE
from ...drawing.words import (
    bars,
    clock,
    ordinal,
    player_label,
    room_summary,
    team_letter,
    team_name,
)
from ...net.round import LiveRound
from ...ui.bindings import Binding, Cursor, on
from ...ui.context import Context
from ...ui.intents import Act, Intents, Send, WakeAt
from ...ui.screen import Push, Screen
from ..replays.loading import Loading
from .between_rounds import contenders, running_on_bindings, running_on_text, seconds_left
from .chat import ChatBox
from .lazy_screens import warm_up_binding
from .next_step import called_match, next_step, ready_binding
from .result_words import round_news
from .round_views import first_to, is_for_points, match_point_names, verdict, wins_of
from .shared import Shared

_CHART_COLUMNS = 16
_CHAT_ROWS = 2  # at least, where chat has no panel of its own
_MEDALS = {2: "I", 3: "L"}  # the pieces nearest to silver and bronze
_COLUMNS = (
    *(("", -4), ("", 16), ("KOs", -5), ("PPS", -5), ("APM", -6), ("VS", -6)),
    *(("", 0), ("Attack over time", _CHART_COLUMNS), ("", 1)),
)


def look_back(context: Context, live: LiveRound, *, review: bool = False) -> Intents:
    assert live.result
    replay = live.replay(live.result)
    return Push(Loading(context, lambda: replay, live.seat, review=review))


class ResultScreen(Screen):
    about = (
        "PPS is pieces a second and APM attack a minute. VS is attack plus garbage cleared, per "
        "hundred seconds. ● marks those who are ready for the next round."
    )

    def __init__(self, shared: Shared, live: LiveRound, dismiss: Act) -> None:
        super().__init__(shared.context)
        assert live.result
        self._shared, self._session, self._dismiss = shared, shared.connection.session, dismiss
        self._live, self._result = live, live.result
        placings = live.result.placings
        self._order = sorted(range(len(placings)), key=lambda seat: placings[seat].place)
        self._cursor = Cursor(self._order.index(live.seat) if live.seat is not None else 0)
        self._sides = len({live.header.side(seat) for seat in self._order})
        self._frames = max(1, *(placing.frames for placing in placings))
        self._charts = [[0] * _CHART_COLUMNS for _ in placings]
        for chart, track in zip(self._charts, live.tracks, strict=True):
            for frame, lines in track.attacks:
                chart[min(frame * _CHART_COLUMNS // self._frames, _CHART_COLUMNS - 1)] += lines
        self._peak = max(map(max, self._charts))

    @property
    def runs_on(self) -> bool:
        """Whether the player is in a match that has another round."""
        return self._session.me in contenders(self._session, self._live)

    def tick(self) -> Intents:
        left = seconds_left(self._live, self.context.now)
        return WakeAt(self.context.now + (left % 1 or 1)) if left > 0 else None

    def bindings(self) -> list[Binding]:
        me = self._session.me
        if me and self.runs_on:
            again = running_on_bindings(me)
        elif self._live.match is not None and not called_match(self._session):
            again = [on("enter", "go on", self._dismiss)]
        elif not me or me.role == m.Role.WATCHING:
            again = [on("enter", "", self._dismiss)]
        else:
            again = [ready_binding(me, "play again")]
        return [
            *again,
            on("tab", "chat", lambda: Push(ChatBox(self._shared))),
            warm_up_binding(self._shared),
            on("r", "replay", self._look_back),
            on("v", "review", lambda: self._look_back(review=True)),
            self._cursor.binding(len(self._order), "scroll"),
            on("escape", "room" if self._live.match is None else "back", self._dismiss),
        ]

    def draw(self, canvas: Canvas) -> None:
        theme, room = self.theme, self._session.room
        if room is None:
            return
        note = f"{room_summary(room.options)} · {clock(self._frames)}"
        title, chat = f"Room {room.name}", self._session.chat
        area, side = draw_split_page(canvas, theme, title, note, self.hints(), "Chat")
        news = *self._match_news(), self._verdict(), *round_news(self._live, theme, area.width)
        words = flowed([*news, []], area.width)
        ready = {member.id for member in room.members if member.ready}
        records = [self._record(seat, self._live.members[seat] in ready) for seat in self._order]
        score = ("Pts" if is_for_points(self._session, self._live) else "Wins", -4)
        placings = table(
            (*_COLUMNS[:2], score, *_COLUMNS[2:]), records, theme, area.width - MARGINS
        )
        wording = self.context.wording
        step = running_on_text(self._session, self._live, wording, self.context.now)
        step = step or next_step(self._session, wording, "play again")
        below = [[], *paragraph(step, theme.warn, area.width)]
        spare = area.height - len(words + placings.rows + below) - (0 if side else _CHAT_ROWS)
        heading = [*self._lettering(spare, area.width), *words]
        spare -= len(heading) - len(words)
        scale = next((s for s in (1, MINIATURE) if rival_size(s, 0)[1] < spare), None)
        wells_height = rival_size(scale, 0)[1] + 1 if scale else 0
        top = area.y + max(0, spare - wells_height) // 2
        y = draw_centred(canvas, area, top, heading)
        if scale:
            self._draw_wells(canvas, area._replace(y=y), scale)
        y += wells_height
        y = self._draw_table(
            canvas, Area(area.x, y, area.width, area.bottom - y - len(below)), placings
        )
        y = draw_centred(canvas, area, y, below)
        if side:
            canvas.block(side.x, side.y, chat_rows(chat, theme, side.width, side.height))
        else:
            rows = chat_rows(chat, theme, area.width - 1, area.bottom - y)
            canvas.block(area.x + 1, area.bottom - len(rows), rows)

    def _look_back(self, *, review: bool = False) -> Intents:
        """It holds the match, which would otherwise cut it short."""
        hold = Send(m.SetReady(False)) if self.runs_on else None
        return [hold, look_back(self.context, self._live, review=review)]

    def _draw_wells(self, canvas: Canvas, area: Area, scale: float) -> None:
        """As they ended, the best first."""
        live, step = self._live, rival_size(scale, 0)[0] + 2
        seats = self._order[: area.width // step]
        for index, seat in enumerate(seats):
            x = area.x + (area.width - len(seats) * step + 1) // 2 + index * step
            name = live.header.players[seat].name
            view = WellView(live.tracks[seat], Effects(), name, self._place(seat))
            for draw, values in side_panel(x, area.y, view, self.theme, scale, 0):
                draw(canvas, *values)

    def _draw_table(self, canvas: Canvas, area: Area, placings: Table) -> int:
        """Returns the row below it."""
        width = min(area.width, max(map(len, placings.rows)) + MARGINS)
        place = area.within(width, area.height)._replace(
            height=min(area.height, len(placings.rows))
        )
        draw_long_table(canvas, self.theme, place, placings, self._cursor.index, self.scroll)
        return place.bottom

    def _place(self, seat: int) -> str:
        return "" if self._result.void else ordinal(self._result.placings[seat].place)

    def _lettering(self, height: int, width: int) -> list[Row]:
        live, theme = self._live, self.theme
        if sides := self._two_sides():
            _, wins, tints = zip(*sides, strict=True)
            return score_lettering(wins, tints, theme, width, height)
        if live.seat is None or self._result.void:
            return []
        place = self._result.placings[live.seat].place
        if place == 1:
            won = winners(live.header, self._result.placings)
            word, colours = ("WIN", "SIO") if won else ("DRAW", "O")
        elif self._sides == 2:
            word, colours = "LOSE", "Z"
        else:
            word, colours = ordinal(place).upper(), _MEDALS.get(place, "Z")
        return lettering(word, colours, theme, width, height)

    def _verdict(self) -> Row:
        live, row = self._live, verdict(self._live, self.theme)
        if live.seat is None or self._sides == 2 or self._result.void:
            return row
        facts = [f"{ordinal(self._result.placings[live.seat].place)} of {self._sides}"]
        if (out := live.outs.get(live.seat)) and out.by is not None:
            facts.append(f"knocked out by {live.header.players[out.by].name}")
        return row + cells("".join(f" · {fact}" for fact in facts), self.theme.bold)

    def _match_news(self) -> list[Row]:
        theme, live, result = self.theme, self._live, self._result
        if result.match_over:
            return []  # its summary stands over this
        rows = []
        if sides := self._two_sides():
            (ours, won, us), (theirs, lost, them) = sides
            score = cells(f"  {won}-{lost}  ", theme.bold)
            rows.append(cells(ours, theme.pieces[us]) + score + cells(theirs, theme.pieces[them]))
        if result.match and (names := match_point_names(self._session, live)):
            rows.append(
                cells(" MATCH POINT ", theme.filled("warn")) + cells(f" for {names}", theme.text)
            )
        return rows

    def _two_sides(self) -> list[tuple[str, int, str]]:
        """In a first to N between two: the name, wins and colour of each, our own first."""
        live = self._live
        if self._sides != 2 or not self._result.match or not first_to(self._session, live):
            return []
        ours = live.seat or 0
        theirs = next(x for x in self._order if live.header.side(x) != live.header.side(ours))
        players = ((live.header.players[x], self._result.wins[x]) for x in (ours, theirs))
        return [
            (team_name(player.team) or player.name, wins, colour_of(side, 0))
            for side, (player, wins) in enumerate(players)
        ]

    def _record(self, seat: int, ready: bool) -> list[Field]:
        theme, placing = self.theme, self._result.placings[seat]
        player, stats, frames = self._live.header.players[seat], placing.stats, placing.frames
        lasted = -(-frames * _CHART_COLUMNS // self._frames)
        return [
            (self._place(seat), theme.good if placing.place == 1 else theme.muted),
            (
                f"{team_letter(player.team)} {player_label(player)}".strip(),
                theme.accent if seat == self._live.seat else theme.bold,
            ),
            (str(wins_of(self._session, self._live, seat)), theme.warn),
            (str(placing.knockouts), theme.text),
            (f"{stats.pieces_per_second(frames):.2f}", theme.text),
            (f"{stats.attack_per_minute(frames):.1f}", theme.text),
            (f"{stats.vs_score(frames):.1f}", theme.text),
            ("", theme.text),
            (
                bars(self._charts[seat][:lasted], 0, self._peak),
                theme.pieces[colour_of(seat, self._live.seat)],
            ),
            ("●" if ready else "", theme.good),
        ]

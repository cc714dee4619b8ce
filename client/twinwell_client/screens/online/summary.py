"""A match's summary: the score, its players' figures, and each round with its replay."""

from collections.abc import Iterator

from twinwell_protocol import messages as m
from twinwell_protocol.counting import listed

from ...cells.canvas import Canvas, Row, cells
from ...drawing.chat import chat_rows
from ...drawing.commentary import colour_of
from ...drawing.lettering import score_lettering
from ...drawing.lists import MARGINS, draw_list, list_height
from ...drawing.match_tables import match_terms, match_text, players_table, rounds_table
from ...drawing.page import Area, draw_centred, draw_page, draw_split_page, flowed, paragraph
from ...net.round import LiveRound
from ...net.session import Session
from ...ui.bindings import Binding, Cursor, either, on
from ...ui.context import Context
from ...ui.intents import Act, Intents, Notify, Send
from ...ui.screen import Push
from ..asking import Asking
from ..replays.loading import Downloading
from .chat import ChatBox
from .copying import Copied
from .next_step import called_match
from .result_words import round_news
from .shared import Shared

_CHAT_ROWS = 2  # that large letters leave free
_MOST_ROUNDS_JUDGED = 20  # besides the chosen one
_LEAST_ROUNDS = 3  # in sight, before a crowd's table may have more rows


class Summary(Asking):
    about = (
        "APM is attack a minute and PPS pieces a second. VS is attack plus garbage cleared, per "
        "hundred seconds. The link opens this match in any browser, with no login."
    )
    row_key = "r"
    request: m.AskMatchReport

    def __init__(self, context: Context, session: Session, match: int) -> None:
        super().__init__(context, session, m.AskMatchReport(match))
        self._cursor, self._turned = Cursor(), 0

    @property
    def report(self) -> m.MatchReport | None:
        found = self.session.records.match
        return found if found and found.match.id == self.request.id else None

    def bindings(self) -> list[Binding]:
        return [*self.report_bindings("r enter"), *super().bindings()]

    def report_bindings(self, replay_keys: str) -> Iterator[Binding]:
        if report := self.report:
            text = match_text(report)
            copied = Copied(
                self.context, "Result", text, report.results_key, "match", self.request.id
            )
            yield on("c", "copy", lambda: Push(copied))
            yield self._cursor.binding(len(report.rounds), "round")
            yield on(replay_keys, "replay", lambda: self._watch(report))
            yield on("v", "review", lambda: self._watch(report, review=True))
            if len(report.match.players) > 2:
                yield either("left", "right", "player", self._turn)

    def draw(self, canvas: Canvas) -> None:
        self.draw_report(canvas, draw_page(canvas, self.theme, *self.titles(), self.hints()), [])

    def titles(self) -> tuple[str, str]:
        return "Match", match_terms(self.report.match) if self.report else ""

    def draw_report(self, canvas: Canvas, area: Area, news: list[Row]) -> int:
        """Returns the row below it."""
        theme, width = self.theme, area.width - MARGINS
        if not (report := self.report):
            waiting = paragraph(self.waiting_text, theme.text, area.width)
            return draw_centred(canvas, area, area.y, [*news, [], *waiting])
        shown, match = self._shown(report), report.match
        top = flowed([cells(match.line, theme.accent), *news], area.width)
        rounds = rounds_table(report, shown, theme, width)
        needed = len(rounds.heading) + list_height(theme, rounds.entries)
        least = len(rounds.heading) + list_height(theme, rounds.entries[:_LEAST_ROUNDS])
        players = players_table(report, shown, theme, width, area.height - len(top) - least - 2)
        spare = area.height - len(top + players) - needed
        gap: list[Row] = [[]] if spare + needed - least >= 2 else []
        if len(sides := match.sides) == 2:
            # Our own first, as between rounds.
            me = self.session.name_among([x.name for x in match.players])
            have_lost = any(x.name == me and x.place > 1 for x in match.players)
            score = [wins for _, wins in sides][:: -1 if have_lost else 1]
            colours = [colour_of(side, 0) for side in range(2)]
            top = score_lettering(score, colours, theme, area.width, spare - 2 - _CHAT_ROWS) + top
        y = draw_centred(canvas, area, area.y, top + gap)
        inner = area.within(MARGINS + max(map(len, (*players, *rounds.rows))), area.height)
        canvas.block(inner.x + 1, y, players)
        y += len(players + gap)
        place = inner._replace(y=y, height=min(needed, area.bottom - y))
        draw_list(canvas, theme, place, rounds, self._cursor.index, self.scroll, bar=False)
        return place.bottom

    def _shown(self, report: m.MatchReport) -> list[int]:
        """Whose figures stand beside each round."""
        names = [each.name for each in report.match.players]
        if len(names) <= 2:
            return [*range(len(names))]
        own = names.index(me) if (me := self.session.name_among(names)) in names else 0
        return [(own + self._turned) % len(names)]

    def _turn(self, direction: int) -> None:
        self._turned += direction

    def _watch(self, report: m.MatchReport, *, review: bool = False) -> Intents:
        for chosen in report.rounds[self._cursor.index :][:1]:
            if chosen.has_replay:
                others = [x.id for x in report.rounds if review and x.has_replay and x != chosen]
                rounds = chosen.id, *others[-_MOST_ROUNDS_JUDGED:]
                return Push(Downloading(self.context, self.session, *rounds, review=review))
        return Notify("the server no longer keeps that replay")


class EndOfMatch(Summary):
    """Of the match that has just ended. It stands over whatever the room does next."""

    def __init__(self, shared: Shared, live: LiveRound, put_away: Act) -> None:
        assert live.result
        super().__init__(shared.context, shared.connection.session, live.result.match)
        self.live = live  # its last round
        self._shared, self._result, self._put_away = shared, live.result, put_away
        self._state = self._state_now()

    @property
    def report(self) -> m.MatchReport | None:
        """While its last round waits for the disk, the server's would be a round short."""
        return None if self.live.saved and self.live.saved.error else super().report

    def tick(self) -> Intents:
        """Ask again after whatever may have changed it."""
        before, self._state = self._state, self._state_now()
        return self.opened() if self._state != before else None

    def _state_now(self) -> object:
        saved, tournament = self.live.saved, self.session.tournament
        fixtures = [x for x in tournament.matches if x.id == self.live.match] if tournament else []
        return saved and saved.error, [(each.score, each.winner) for each in fixtures]

    def back(self) -> Intents:
        return [super().back(), self._put_away()]

    def bindings(self) -> list[Binding]:
        me, in_a_tournament = self.session.me, self.live.match is not None
        enter = on("enter", "go on", self.back)
        if (
            me
            and me.role != m.Role.WATCHING
            and (called_match(self.session) or not in_a_tournament)
        ):
            meaning = "ready" if in_a_tournament else "play again"
            enter = on("enter", meaning, lambda: [self.back(), Send(m.SetReady(True))])
        return [
            enter,
            *self.report_bindings("r"),
            on("tab", "chat", lambda: Push(ChatBox(self._shared))),
            *self.more_bindings(),
            on("escape", "back" if in_a_tournament else "room", self.back),
        ]

    def draw(self, canvas: Canvas) -> None:
        theme, chat = self.theme, self.session.chat
        area, side = draw_split_page(canvas, theme, *self.titles(), self.hints(), "Chat")
        news = [*self._verdict(), *round_news(self.live, theme, area.width)]
        y = self.draw_report(canvas, area, news)
        if side:
            canvas.block(side.x, side.y, chat_rows(chat, theme, side.width, side.height))
        elif y < area.bottom:
            rows = chat_rows(chat, theme, area.width - 1, area.bottom - y)
            canvas.block(area.x + 1, area.bottom - len(rows), rows)

    def _verdict(self) -> list[Row]:
        """From the round's own result until the report comes, which a full disk would prevent."""
        live, theme, result = self.live, self.theme, self._result
        if report := self.report:
            won = [x.name for x in report.match.players if x.place == 1 and report.match.over]
            if live.seat is None or not won:
                return []
            names, seated = [x.name for x in report.match.players], live.header.players[live.seat]
            is_ours = (seated.name if seated.name in names else self.session.record_name) in won
            return [cells("YOU WIN", theme.good) if is_ours else cells("YOU LOSE", theme.bad)]
        score = sorted(zip(result.wins, live.header.players, strict=True), key=lambda x: -x[0])
        return [cells(listed([f"{player.name} {wins}" for wins, player in score]), theme.accent)]

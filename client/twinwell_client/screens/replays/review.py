"""The review of one player's round: how it was lost, and their worst placements."""

from time import perf_counter

from ...cells.canvas import Canvas, Row, cells, pad
from ...drawing.clickable import RowTarget
from ...drawing.layout import USUAL_SIZE
from ...drawing.lists import draw_list, list_entry, plain_list
from ...drawing.page import Area, draw_page, flowed, paragraph
from ...drawing.review import comparison, danger_rows, situation_rows
from ...drawing.review_words import CAVEAT, tally, verdict
from ...drawing.scrolling import draw_scrolled
from ...drawing.well import well_width
from ...drawing.words import clock
from ...replays.timeline import Timeline
from ...review.analysis import Analysis
from ...review.judge import Mistake
from ...ui.bindings import Binding, Cursor, either, on, scrolling
from ...ui.context import Context
from ...ui.intents import Intents, Work
from ...ui.screen import Push, Screen, Swap
from .take_over import TakeOver

_LISTED = 8
_STEP_SECONDS = 0.02  # a tab has no threads, so its keys wait for each step
_PAGE, _LARGE_PAGE = (100, 31), (150, 53)  # as high as whole wells need
_LARGE_FROM = (124, 44)
_SITUATION_ROWS = 3
_CHART_ROWS = 10  # in one column
_NO_MISTAKE = "The bot found no clear mistake."


class ReviewScreen(Screen):
    about = (
        "The bot judged each placement from what the player could see. × marks the cells that a "
        "reason speaks of, and ◄ a row that clears. Danger is the height of the stack plus the "
        f"garbage waiting. A cost is in lines of attack. {CAVEAT}"
    )
    row_key = "enter"

    def __init__(
        self, context: Context, timeline: Timeline, seat: int, own_seat: int | None = None
    ) -> None:
        super().__init__(context)
        self._timeline, self._seat, self._own_seat = timeline, seat, own_seat
        self._analysis = Analysis(timeline, seat)
        self._listed: list[Mistake] = []
        self._cursor = Cursor()
        self._working = self._playing_on = self._in_one_column = False

    def uncovered(self) -> Intents:
        self._playing_on = False
        return self._work()

    def bindings(self) -> list[Binding]:
        bindings = [self._cursor.binding(len(self._listed), "mistake" if self._listed else "")]
        if self._in_one_column:
            ways = scrolling(self.scroll).acts
            paging = {key: ways[key] for key in ways if key not in ("up", "down")}
            bindings.insert(0, Binding("PgUp PgDn", "scroll", paging))
        if self._listed:
            bindings.append(on("enter", "play on from here", self._take_over))
        if len(self._timeline.tracks) > 1:
            players = either("shift+tab", "tab", "player", self._next_player)
            bindings.append(players._replace(label="Tab"))
        return [*bindings, *super().bindings()]

    def draw(self, canvas: Canvas) -> None:
        theme, analysis, chosen = self.theme, self._analysis, self._chosen
        roomy = canvas.width >= _LARGE_FROM[0] and canvas.height >= _LARGE_FROM[1]
        scale = 2 if roomy and theme.large else 1
        name = analysis.replay.header.players[self._seat].name
        note = tally(analysis) if analysis.finished else f"judging… {analysis.share_done:.0%}"
        size = _LARGE_PAGE if scale > 1 else _PAGE
        self._in_one_column = canvas.width < USUAL_SIZE.width or theme.for_fingers
        page = draw_page(canvas, theme, f"Review of {name}", note, self.hints())
        if self._in_one_column:
            self._draw_one_column(canvas, page)
            return
        page = page.within(*size)
        sentence = paragraph(verdict(analysis), theme.text, page.width)
        canvas.block(page.x, page.y, sentence)
        top = page.y + max(len(sentence), 3 if page.height > 24 else 2)
        wells = 2 * (well_width(scale) + 1)
        nothing_found = analysis.finished and not chosen
        width = page.width if nothing_found else page.width - wells
        self._draw_findings(canvas, Area(page.x, top, width, page.bottom - top))
        if chosen:
            played, better = comparison(chosen, self._who, theme, page.bottom - top, scale)
            canvas.block(page.x + width + 1, top, played)
            canvas.block(page.x + width + 1 + wells // 2, top, better)

    def _draw_one_column(self, canvas: Canvas, page: Area) -> None:
        """The chosen mistake unfolds under its own line."""
        theme, analysis, chosen = self.theme, self._analysis, self._chosen
        rows = [*paragraph(verdict(analysis), theme.text, page.width), []]
        for index, entry in enumerate(plain_list(self._mistake_rows(), page).entries):
            top = len(rows)
            rows += list_entry(theme, page.width, entry, RowTarget(index, self._cursor.index))
            if chosen and index == self._cursor.index:
                rows += self._unfolded(chosen, page.width, page.height - len(rows) + top)
                self.scroll.reveal(index, range(top if index else 0, len(rows)), page.height)
        if analysis.finished and not chosen:
            rows.append(cells(_NO_MISTAKE, theme.good))
        rows += [[], *danger_rows(analysis, chosen, theme, page.width, _CHART_ROWS)]
        draw_scrolled(canvas, theme, page, rows, self.scroll)

    def _unfolded(self, mistake: Mistake, width: int, height: int) -> list[Row]:
        theme, each = self.theme, well_width(1) + 1
        rows = flowed(filter(None, situation_rows(mistake, theme)), width)
        height -= len(rows)
        if width < 2 * each - 1:
            played, better = comparison(mistake, self._who, theme, max(8, height // 2), 1)
            return rows + played + better
        wells = zip(*comparison(mistake, self._who, theme, min(height, 16), 1), strict=True)
        return rows + [pad(played, each, theme.text) + better for played, better in wells]

    def _draw_findings(self, canvas: Canvas, area: Area) -> None:
        theme, chosen = self.theme, self._chosen
        spacing = area.height > 20
        listed = min(_LISTED, (area.height - 3) // 3)
        situation = area.bottom - _SITUATION_ROWS
        top = situation - listed - spacing
        chart = danger_rows(self._analysis, chosen, theme, area.width - 1, top - spacing - area.y)
        canvas.block(area.x, area.y, chart)
        place = Area(area.x - 1, top, area.width + 1, listed)
        mistakes = plain_list(self._mistake_rows(), place)
        draw_list(canvas, theme, place, mistakes, self._cursor.index, self.scroll)
        if chosen:
            canvas.block(area.x, situation, situation_rows(chosen, theme))
        elif self._analysis.finished:
            canvas.text(area.x, top + 1, _NO_MISTAKE, theme.good)

    def _mistake_rows(self) -> list[Row]:
        theme = self.theme
        return [
            cells(f"{clock(each.turn.frame)} ", theme.muted) + cells(each.reason.words, theme.text)
            for each in self._listed
        ]

    @property
    def _who(self) -> str:
        name = self._analysis.replay.header.players[self._seat].name
        return "You" if self._seat == self._own_seat else name

    @property
    def _chosen(self) -> Mistake | None:
        return self._listed[self._cursor.within(len(self._listed))] if self._listed else None

    def _work(self) -> Intents:
        """It waits while the player is at the keys, so that their well has the whole core."""
        if self._working or self._playing_on or self._analysis.finished:
            return None
        self._working = True
        return Work(self._step, self._take_findings)

    def _step(self) -> None:
        until = perf_counter() + _STEP_SECONDS
        for _ in self._analysis.steps:
            if perf_counter() >= until:
                return

    def _take_findings(self, _: None) -> Intents:
        """The cursor keeps to the worst, or once it has been moved, to the mistake it is on."""
        reading = self._chosen if self._cursor.index else None
        self._working, self._listed = False, self._analysis.mistakes[:_LISTED]
        if reading:
            self._listed[-1:] = self._listed[-1:] if reading in self._listed else [reading]
            self._cursor.index = self._listed.index(reading)
        return self._work()

    def _take_over(self) -> Intents:
        assert self._chosen
        turn, self._playing_on = self._chosen.turn, True
        self._timeline.seek_within(turn.frame, self._seat, turn.offset)
        return Push(TakeOver(self.context, self._timeline, self._seat))

    def _next_player(self, direction: int) -> Intents:
        seat = (self._seat + direction) % len(self._timeline.tracks)
        return Swap(self, ReviewScreen(self.context, self._timeline, seat, self._own_seat))

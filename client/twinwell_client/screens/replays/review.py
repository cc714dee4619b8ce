"""The review of one player's round: its story, and the moments that decided it."""

from collections.abc import Sequence

from twinwell_protocol.replay import Replay

from ...cells.canvas import Canvas, Row, cells, pad
from ...drawing.clickable import RowTarget
from ...drawing.lists import draw_list, list_entry, plain_list
from ...drawing.page import Area, draw_page, draw_rows, flowed, paragraph
from ...drawing.review import comparison, danger_rows, situation_rows
from ...drawing.review_words import CAVEAT, lesson, match_habit, praise, story, tally
from ...drawing.scrolling import draw_scrolled
from ...drawing.well import well_width
from ...drawing.windows import USUAL_SIZE
from ...drawing.words import clock
from ...replays.timeline import Timeline
from ...review.analysis import Analysis
from ...review.judge import Mistake
from ...review.match import MatchHabits
from ...review.retry import Stretch
from ...review.turns import Turn
from ...ui.bindings import Binding, Cursor, either, on, scrolling
from ...ui.context import Context
from ...ui.intents import Intents, WakeAt, Work
from ...ui.screen import Push, Screen, Swap
from ..solo.thinking import in_slices
from .retry import Retry
from .slides import Slides

_LISTED = 8  # at once
_PAGE, _LARGE_PAGE = (100, 31), (150, 53)  # as high as whole wells need
_LARGE_FROM = (124, 44)
_LEAST_CHART_ROWS, _MOST_CHART_ROWS = 6, 12


class ReviewScreen(Screen):
    about = (
        "Each placement was judged from what the player could see, and is no mistake if what they "
        "went on to do with it worked. × marks the cells that a reason speaks of, and ◄ a row that "
        f"clears. Danger is the height of the stack plus the garbage waiting. {CAVEAT}"
    )
    row_key = "enter"

    def __init__(
        self,
        context: Context,
        timeline: Timeline,
        seat: int,
        own_seat: int | None = None,
        others: Sequence[Replay] = (),
    ) -> None:
        """`others` are the rest of its match."""
        super().__init__(context)
        self._timeline, self._seat, self._own_seat = timeline, seat, own_seat
        self._analysis = Analysis(timeline, seat)
        self._others, self._match = others, MatchHabits(self._analysis, others)
        self._steps = in_slices(self._match.steps())
        self._listed: list[Mistake] = []
        self._cursor, self._slides = Cursor(), Slides()
        self._working = self._playing_on = self._in_one_column = self._shows_all = False

    def uncovered(self) -> Intents:
        self._playing_on = False
        return self._work()

    def tick(self) -> Intents:
        chosen = None if self.covered else self._chosen
        pieces = len(chosen.better.placements) if chosen else 0
        subject = chosen and chosen.turn.number
        return WakeAt(self._slides.show(subject, pieces, self.context.now, runs=self.theme.effects))

    def bindings(self) -> list[Binding]:
        what = "mistake" if self._shows_all else "moment"
        bindings = [self._cursor.binding(len(self._listed), what if self._listed[1:] else "")]
        if self._in_one_column:
            ways = scrolling(self.scroll).acts
            paging = {key: ways[key] for key in ways if key not in ("up", "down")}
            bindings.insert(0, Binding("PgUp PgDn", "scroll", paging))
        if chosen := self._chosen:
            bindings.append(either("left", "right", "piece", self._slides.turn))
            bindings.append(on("enter", "retry", lambda: self._retry(chosen.turn)))
        if turn := self._analysis.turning_turn:
            meaning = "retry the turning point"
            bindings.append(on("t", meaning, lambda: self._retry(turn, to_the_end=True)))
        if self._analysis.courses:
            bindings.append(on("a", "moments" if self._shows_all else "all mistakes", self._switch))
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
        canvas.block(page.x, page.y, told := self._story_rows(page.width))
        top, wells = page.y + len(told) + 1, 2 * (well_width(scale) + 1)
        width = page.width if analysis.finished and not chosen else page.width - wells
        self._draw_findings(canvas, Area(page.x, top, width, page.bottom - top))
        if chosen:
            played, better = self._wells(chosen, page.bottom - top, scale)
            canvas.block(page.x + width + 1, top, played)
            canvas.block(page.x + width + 1 + wells // 2, top, better)

    def _draw_one_column(self, canvas: Canvas, page: Area) -> None:
        """The chosen mistake unfolds under its own line."""
        theme, analysis, chosen = self.theme, self._analysis, self._chosen
        rows = [*self._story_rows(page.width), []]
        for index, entry in enumerate(plain_list(self._mistake_rows(), page).entries):
            top = len(rows)
            rows += list_entry(theme, page.width, entry, RowTarget(index, self._cursor.index))
            if chosen and index == self._cursor.index:
                above = len(rows) - (top if index else 0)  # the story stays over the first
                rows += self._unfolded(chosen, page.width, page.height - above)
                self.scroll.reveal(index, range(top, len(rows)) if index else range(0), page.height)
        rows += [] if chosen else self._chosen_rows(page.width)
        rows += [[], *danger_rows(analysis, chosen, theme, page.width, _MOST_CHART_ROWS)]
        draw_scrolled(canvas, theme, page, rows, self.scroll)

    def _unfolded(self, mistake: Mistake, width: int, height: int) -> list[Row]:
        rows, each = self._chosen_rows(width), well_width(1) + 1
        height -= len(rows)
        if width < 2 * each - 1:
            played, better = self._wells(mistake, max(8, height // 2), 1)
            return rows + played + better
        wells = zip(*self._wells(mistake, max(8, min(height, 16)), 1), strict=True)
        return rows + [pad(played, each, self.theme.text) + better for played, better in wells]

    def _draw_findings(self, canvas: Canvas, area: Area) -> None:
        """The chart takes the rows that are left, and with all mistakes it comes before words."""
        theme, width = self.theme, area.width - 1
        words = self._chosen_rows(width)
        listed = min(_LISTED, len(self._listed), max(1, area.height - _LEAST_CHART_ROWS - 1))
        if self._shows_all and listed + len(words) + _LEAST_CHART_ROWS + 2 > area.height:
            words = []
        place = Area(area.x - 1, area.y, area.width + 1, listed)
        mistakes = plain_list(self._mistake_rows(), place)
        draw_list(canvas, theme, place, mistakes, self._cursor.index, self.scroll)
        rows: list[Row] = [[], *words] if listed and words else words
        if (free := area.height - listed - len(rows) - 1) >= _LEAST_CHART_ROWS:
            height = min(free, _MOST_CHART_ROWS)
            rows = [*rows, [], *danger_rows(self._analysis, self._chosen, theme, width, height)]
        draw_rows(canvas, Area(area.x, place.bottom, width, area.height - listed), rows)

    def _story_rows(self, width: int) -> list[Row]:
        theme, analysis, own = self.theme, self._analysis, self._seat == self._own_seat
        rows = paragraph(story(analysis, own=own), theme.text, width)
        if analysis.highlight:
            rows += paragraph(praise(analysis, own=own), theme.good, width)
        if self._others and analysis.finished:
            text = match_habit(self._match) if self._match.finished else "Judging the other rounds…"
            rows += paragraph(text, theme.warn if self._match.finished else theme.muted, width)
        return rows

    def _mistake_rows(self) -> list[Row]:
        theme = self.theme
        return [
            cells(f"{clock(each.turn.frame)} ", theme.muted) + cells(each.reason.words, theme.text)
            for each in self._listed
        ]

    def _chosen_rows(self, width: int) -> list[Row]:
        theme, analysis = self.theme, self._analysis
        if chosen := self._chosen:
            situation = flowed(situation_rows(chosen, theme), width)
            return paragraph(lesson(chosen), theme.text, width) + situation
        text = "No one moment decided it." if analysis.mistakes else "There was no clear mistake."
        return paragraph(text, theme.good, width) if analysis.finished else []

    def _wells(self, mistake: Mistake, height: int, scale: int) -> tuple[list[Row], list[Row]]:
        name = self._analysis.replay.header.players[self._seat].name
        who = "You" if self._seat == self._own_seat else name
        step = min(self._slides.step, len(mistake.better.placements) - 1)
        return comparison(mistake, who, self.theme, height, scale, step)

    @property
    def _chosen(self) -> Mistake | None:
        return self._listed[self._cursor.within(len(self._listed))] if self._listed else None

    def _switch(self) -> None:
        self._shows_all = not self._shows_all
        self._relist(self._chosen)

    def _relist(self, reading: Mistake | None) -> None:
        self._listed = self._analysis.mistakes if self._shows_all else self._analysis.moments
        numbers = [each.turn.number for each in self._listed]
        is_there = reading and reading.turn.number in numbers
        self._cursor.index = numbers.index(reading.turn.number) if reading and is_there else 0

    def _work(self) -> Intents:
        """It waits while the player is at the keys, so that their well has the whole core."""
        if self._working or self._playing_on or self._match.finished:
            return None
        self._working = True
        return Work(lambda: next(self._steps, None), self._take_findings)

    def _take_findings(self, _: None) -> Intents:
        """The cursor keeps to the worst, or once it has been moved, to the mistake it is on."""
        self._working = False
        self._relist(self._chosen if self._cursor.index else None)
        return self._work()

    def _retry(self, turn: Turn, *, to_the_end: bool = False) -> Intents:
        self._playing_on = True
        stretch = Stretch(self._timeline, self._analysis, turn, to_the_end=to_the_end)
        return Push(Retry(self.context, stretch))

    def _next_player(self, direction: int) -> Intents:
        seat = (self._seat + direction) % len(self._timeline.tracks)
        other = ReviewScreen(self.context, self._timeline, seat, self._own_seat, self._others)
        return Swap(self, other)

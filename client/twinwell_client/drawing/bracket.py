"""A bracket: a card for each match, joined by lines, at the largest size that fits."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from twinwell_protocol.bracket_plan import Link, Plan, Section, Spot
from twinwell_protocol.tournaments import Match, State, Verdict

from ..cells.canvas import Canvas, Row, Style, cells, fit, pad
from .clickable import MatchTarget, clickable
from .page import Area
from .scrolling import Scroll
from .theme import Theme

_MARGIN = 1  # columns on each side, for the marks that say there is more


class Marks(NamedTuple):
    """What a tournament's message does not say."""

    me: int | None = None  # the viewer's entrant
    ready: frozenset[int] = frozenset()  # entrants
    clocks: Mapping[int, str] = {}  # the time left to ready, by match


class Pan(NamedTuple):
    across: Scroll
    down: Scroll


class _Size(NamedTuple):
    card: int  # columns
    gap: int
    pitch: int  # rows from one lane to the next
    boxed: bool

    @property
    def rows(self) -> int:
        return 4 if self.boxed else 2

    def width(self, plan: Plan) -> int:
        return plan.columns * (self.card + self.gap) - self.gap

    def height(self, section: Section) -> int:
        """With its titles, and a blank row below."""
        return (section.lanes - 1) * self.pitch + self.rows + 2 + self.boxed


_BOXED = [
    _Size(card, gap, pitch, True)
    for pitch in (14, 10, 8, 6, 4)
    for card, gap in ((34, 14), (28, 8), (26, 4), (22, 4), (19, 3))
]
_PLAIN = [_Size(card, 3, 3, False) for card in (20, 17, 15, 13, 12)]
_MOST_SQUEEZED_COLUMNS = 5  # a wider bracket scrolls sideways rather than cut names shorter
_UNJOINED_PITCH = 6  # more would only leave gaps
_SCROLLED = _Size(15, 3, 3, False)


def draw_bracket(
    canvas: Canvas, theme: Theme, area: Area, plan: Plan, marks: Marks, chosen: int | None, pan: Pan
) -> None:
    """Scrolls so that the chosen match is in view."""
    window = Canvas(area.width - 2 * _MARGIN, area.height)
    size = _size_for(plan, window)
    heights = [size.height(section) for section in plan.sections]
    tops = [sum(heights[:index]) for index in range(len(heights))]
    width, height = size.width(plan), sum(heights) - 1
    corners = {
        spot.match.id: (
            spot.column * (size.card + size.gap),
            top + 1 + size.boxed + int(spot.lane * size.pitch),
        )
        for section, top in zip(plan.sections, tops, strict=True)
        for spot in section.spots
    }
    x, y = corners.get(-1 if chosen is None else chosen, (0, 0))
    pan.across.follow(theme, chosen, range(x, x + size.card), window.width)
    pan.down.follow(theme, chosen, range(y - 1, y + 3), window.height)
    left, above = _first(pan.across, width, window.width), _first(pan.down, height, window.height)
    if left > 0 and not theme.for_fingers:
        left += -left % (size.card + size.gap)  # no card is cut on its left, where the name is

    def corner(spot: Spot) -> tuple[int, int]:
        x, y = corners[spot.match.id]
        return x - left, y - above

    for section, top, rows in zip(plan.sections, tops, heights, strict=True):
        for link in section.links:
            _draw_link(window, theme, size, link, corner(link.source), corner(link.target))
        for spot in section.spots:
            x, y = corner(spot)
            if -size.card < x < window.width and -size.rows < y < window.height:
                card = _Card(theme, plan, marks, spot.match, spot.match.id == chosen)
                lines = card.boxed(size.card) if size.boxed else card.plain(size.card)
                window.block(x, y, [clickable(line, MatchTarget(spot.match.id)) for line in lines])
        if top + rows - above > 2:  # the titles stay for as long as their section shows
            titles = (
                pad(cells(title, theme.muted), size.card + size.gap, theme.text)
                for title in section.titles
            )
            window.put(-left, max(0, top - above), [cell for title in titles for cell in title])
    canvas.block(area.x + _MARGIN, area.y, window.rows(theme.text))
    right, middle = area.x + area.width - 1, area.y + area.height // 2
    for hidden, mark, x, y in (
        (above > 0, "▲", right, area.y),
        (above + window.height < height, "▼", right, area.bottom - 1),
        (left > 0, "◄", area.x, middle),
        (left + window.width < width, "►", right, middle),
    ):
        if hidden:
            canvas.text(x, y, mark, theme.accent)


def neighbour(plan: Plan, match: int, across: int, down: int) -> int:
    """The nearest match in that direction, or the same one if there is none."""
    places: dict[int, tuple[int, float]] = {}
    top = 0
    for section in plan.sections:
        places |= {spot.match.id: (spot.column, top + spot.lane) for spot in section.spots}
        top += section.lanes + 1
    column, lane = places[match]

    def distance(other: int) -> float:
        columns, lanes = abs(places[other][0] - column), abs(places[other][1] - lane)
        return columns * (top if down else 2) + lanes

    beyond = (id for id, (c, n) in places.items() if (c - column) * across + (n - lane) * down > 0)
    return min(beyond, key=distance, default=match)


def state_style(match: Match, theme: Theme) -> Style:
    styles: dict[str, Style] = {State.PLAYING: theme.good, State.CALLED: theme.warn}
    return styles.get(match.state, theme.frame)


def state_words(match: Match, marks: Marks) -> str:
    if match.state == State.CALLED and marks.ready.issuperset(match.players):
        return "starting"
    if match.state == State.CALLED:
        return f"called {marks.clocks.get(match.id, '')}".strip()
    return "live" if match.state == State.PLAYING else match.verdict


def _size_for(plan: Plan, window: Canvas) -> _Size:
    def fits(size: _Size) -> bool:
        tall = sum(map(size.height, plan.sections)) - 1 > window.height
        squeezed = size.card < _SCROLLED.card and plan.columns > _MOST_SQUEEZED_COLUMNS
        return size.width(plan) <= window.width and not (size.boxed and tall) and not squeezed

    joined = any(section.links for section in plan.sections)
    boxed = (size for size in _BOXED if joined or size.pitch <= _UNJOINED_PITCH)
    return next(filter(fits, (*boxed, *_PLAIN)), _SCROLLED)


def _first(scroll: Scroll, length: int, shown: int) -> int:
    """What fits is centred."""
    return scroll.first(length, shown) - max(0, shown - length) // 2


def _draw_link(
    window: Canvas,
    theme: Theme,
    size: _Size,
    link: Link,
    source: tuple[int, int],
    target: tuple[int, int],
) -> None:
    style = theme.frame if link.source.match.winner is None else theme.muted
    start, end = source[0] + size.card, target[0]
    last = target[1] + size.boxed + link.slot
    # It leaves from the winner's row or, until there is one, from the nearer.
    top, match = source[1] + size.boxed, link.source.match
    first = max(top, min(last, top + 1))
    if match.winner is not None:
        first = top + (match.winner != match.players[0])
    bend = end - (size.gap + 1) // 2
    turns = "──" if first == last else "╮╰" if first < last else "╯╭"
    window.text(start, first, "─" * (bend - start) + turns[0], style)
    for y in range(min(first, last) + 1, max(first, last)):
        window.text(bend, y, "│", style)
    window.text(bend, last, turns[1] + "─" * (end - bend - 1), style)


class _Card(NamedTuple):
    theme: Theme
    plan: Plan
    marks: Marks
    match: Match
    chosen: bool

    def boxed(self, width: int) -> list[Row]:
        theme, state = self.theme, state_style(self.match, self.theme)
        edge = partial(cells, style=theme.accent if self.chosen else state)
        words = state_words(self.match, self.marks)
        label = cells(f" {words} " if words else "", theme.muted if state is theme.frame else state)
        label = fit(cells("►" if self.chosen else "", theme.accent) + label, width - 3)
        return [
            edge("╭─") + label + edge("─" * (width - 3 - len(label)) + "╮"),
            *(edge("│") + row + edge(" │") for row in self._players(width - 3, seeds=True)),
            edge("╰" + "─" * (width - 2) + "╯"),
        ]

    def plain(self, width: int) -> list[Row]:
        theme, bar = self.theme, cells("▌", state_style(self.match, self.theme))
        if self.match.state == State.PLAYING and theme.plain:
            bar = cells("►", theme.good)
        ground = theme.selected.background if self.chosen else theme.block(".", 1)[0][1].background
        return [
            [
                (text, theme.selected if self.chosen else style._replace(background=ground))
                for text, style in bar + row + cells(" ", theme.text)
            ]
            for row in self._players(width - 2, seeds=False)
        ]

    def _players(self, width: int, *, seeds: bool) -> Iterator[Row]:
        theme, match = self.theme, self.match
        for slot, who in enumerate(match.players[:2]):
            if who is None:
                texts = self.plan.awaited(match, slot)
                rows = (cells(f"   {text}" if seeds else text, theme.frame) for text in texts)
                yield pad(next((row for row in rows if len(row) <= width), []), width, theme.text)
                continue
            lost = match.state == State.OVER and who != match.winner
            style = theme.accent if who == self.marks.me else theme.muted if lost else theme.bold
            name = cells(f"{who + 1:2} ", theme.muted) if seeds else []
            name = name + cells(self.plan.tournament.entrants[who].name, style)
            score = self._score(who, match.score[slot])
            yield pad(name, width - len(score), theme.text) + score

    def _score(self, who: int, rounds: int) -> Row:
        theme, match = self.theme, self.match
        if match.state == State.OVER:
            won = who == match.winner
            text = str(rounds) if match.verdict == Verdict.PLAYED else "W" if won else "-"
            return cells(f" {text}", theme.good if won else theme.muted)
        has_begun = match.state == State.PLAYING or any(match.score)
        score = cells(f" {rounds}", theme.bold) if has_begun else []
        if match.state != State.CALLED:
            return score
        return (
            cells(" ●", theme.good) if who in self.marks.ready else cells(" ○", theme.warn)
        ) + score

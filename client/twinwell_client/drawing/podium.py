"""The end of a tournament: three steps, and the awards."""

from random import Random

from twinwell_protocol.messages import Tournament

from ..cells.canvas import Canvas, Row, cells
from .lettering import large
from .page import Area, flowed
from .scrolling import Scroll, draw_scrolled
from .standings import by_place, record
from .tables import table
from .theme import Theme
from .words import handicap, ordinal

_STEPS = ((2, "G"), (1, "O"), (3, "L"))  # left to right, with the blocks that pass for their metals
_NAME_ROWS = 4
_NUMERAL_ROWS = 7  # the least that a step needs to bear a large one
_LOWEST_TOP_STEP, _HIGHEST_STEP = 4, 19
_NARROWEST_STEP, _WIDEST_STEP = 12, 34
_CELLS_PER_FLAKE = 45


def draw_podium(
    canvas: Canvas, theme: Theme, area: Area, tournament: Tournament, scroll: Scroll
) -> None:
    """It is drawn as high as it must be, and scrolls."""
    width = max(_NARROWEST_STEP, min(area.width // 3 - 2, _WIDEST_STEP) // 2 * 2)
    gap = min(2, (area.width - 3 * width) // 2)
    names = [
        flowed(_name_rows(tournament, x, theme, width), width) for x in by_place(tournament)[:3]
    ]
    awards = _award_rows(tournament, theme, area.width)
    above = max([_NAME_ROWS, *(len(rows) - rank for rank, rows in enumerate(names))])
    besides = above + 2 + len(awards)
    highest = max(_LOWEST_TOP_STEP, min(area.height - besides - 1, _HIGHEST_STEP))
    whole = Canvas(area.width + 2, max(area.height, besides + highest))  # the floor juts out
    floor = (whole.height - besides - highest) * 2 // 3 + above + highest
    left = 1 + (area.width - 3 * width - 2 * gap) // 2
    if theme.effects:
        _scatter_confetti(whole, theme, Area(1, 0, area.width, floor), tournament.id)
    for index, (place, metal) in enumerate(_STEPS):
        if place <= len(names):
            x, height = left + index * (width + gap), highest - (place - 1) * max(1, highest // 4)
            for y, row in enumerate(names[place - 1], floor - height - len(names[place - 1])):
                whole.text(x, y, " " * width, theme.text)
                whole.centre(y, row, x, width)
            _draw_step(whole, theme, Area(x, floor - height, width, height), place, metal, highest)
    whole.text(left - 2, floor, "▀" * (3 * width + 2 * gap + 4), theme.frame)
    whole.block(1 + (area.width - max(map(len, awards), default=0)) // 2, floor + 2, awards)
    place_of_it = area._replace(x=area.x - 1, width=area.width + 1)
    draw_scrolled(canvas, theme, place_of_it, whole.rows(theme.text), scroll)


def _name_rows(tournament: Tournament, who: int, theme: Theme, width: int) -> list[Row]:
    entrant = tournament.entrants[who]
    name = entrant.name
    if len(cells(name, theme.bold)) > width:
        name = name.replace("-", "- ", 1)  # the best place to break it
    facts = record(tournament, entrant), handicap(entrant.attack_percent, entrant.garbage_rows)
    rows = [
        cells(name, theme.accent if entrant.place == 1 else theme.bold),
        cells(" · ".join(filter(None, facts)), theme.muted),
    ]
    return [cells("★ CHAMPION ★", theme.warn), *rows] if entrant.place == 1 else rows


def _draw_step(
    canvas: Canvas, theme: Theme, step: Area, place: int, metal: str, highest: int
) -> None:
    style = theme.filled(metal)
    canvas.block(step.x, step.y, [cells(" " * step.width, style)] * step.height)
    if highest - 2 * (highest // 4) < _NUMERAL_ROWS:
        canvas.centre(
            step.y + (step.height - 1) // 2, cells(ordinal(place), style), step.x, step.width
        )
        return
    blank = (" ", theme.text)
    for y, row in enumerate(large(str(place), metal, theme), step.y + 2):
        carved = [(" ", style) if cell == blank else blank for cell in row]
        canvas.centre(y, carved, step.x, step.width)


def _award_rows(tournament: Tournament, theme: Theme, width: int) -> list[Row]:
    awards = [(x.title, tournament.entrants[x.entrant].name, x.feat) for x in tournament.awards]
    styles = theme.muted, theme.bold, theme.good
    columns = [
        ("", max(len(cells(text, theme.text)) for text in column) + 2)
        for column in zip(*awards, strict=True)
    ]
    records = [list(zip(award, styles, strict=True)) for award in awards]
    return table(columns, records, theme, width).rows


def _scatter_confetti(canvas: Canvas, theme: Theme, sky: Area, seed: int) -> None:
    chance, colours = Random(seed), list(theme.pieces.values())
    for _ in range(sky.width * sky.height // _CELLS_PER_FLAKE):
        x, y = chance.randrange(sky.width), int(chance.triangular(0, sky.height - 1, 0))
        canvas.text(sky.x + x, sky.y + y, chance.choice("▀▄·"), chance.choice(colours))

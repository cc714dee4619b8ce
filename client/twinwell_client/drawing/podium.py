"""The end of a tournament: three steps, and the awards."""

from random import Random

from twinwell_protocol.messages import Tournament

from ..cells.canvas import Canvas, Row, cells
from .lettering import large
from .lists import columns_row
from .page import Area
from .standings import by_place, record
from .theme import Theme
from .words import handicap, ordinal

_STEPS = ((2, "G"), (1, "O"), (3, "L"))  # left to right, with the blocks that pass for their metals
_NAME_ROWS = 4
_NUMERAL_ROWS = 7  # the least that a step needs to bear a large one
_HIGHEST_STEP, _WIDEST_STEP = 19, 34
_CELLS_PER_FLAKE = 45


def draw_podium(canvas: Canvas, theme: Theme, area: Area, tournament: Tournament) -> None:
    awards = _award_rows(tournament, theme)[: area.height // 3]
    highest = min(area.height - len(awards) - _NAME_ROWS - 3, _HIGHEST_STEP)
    width = min(area.width // 3 - 2, _WIDEST_STEP) // 2 * 2
    spare = area.height - (_NAME_ROWS + highest + 2 + len(awards))
    floor = area.y + spare * 2 // 3 + _NAME_ROWS + highest
    left = area.x + (area.width - 3 * width - 4) // 2
    if theme.effects:
        _scatter_confetti(canvas, theme, area._replace(height=floor - area.y), tournament.id)
    order = by_place(tournament)
    for index, (place, metal) in enumerate(_STEPS):
        if place <= len(order):
            x, height = left + index * (width + 2), highest - (place - 1) * max(1, highest // 4)
            names = _name_rows(tournament, order[place - 1], theme)
            for y, row in enumerate(names, floor - height - len(names)):
                canvas.text(x, y, " " * width, theme.text)
                canvas.centre(y, row, x, width)
            _draw_step(canvas, theme, Area(x, floor - height, width, height), place, metal, highest)
    canvas.text(left - 2, floor, "▀" * (3 * width + 8), theme.frame)
    canvas.block(area.x + (area.width - max(map(len, awards), default=0)) // 2, floor + 2, awards)


def _name_rows(tournament: Tournament, who: int, theme: Theme) -> list[Row]:
    entrant = tournament.entrants[who]
    facts = record(tournament, entrant), handicap(entrant.attack_percent, entrant.garbage_rows)
    rows = [
        cells(entrant.name, theme.accent if entrant.place == 1 else theme.bold),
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


def _award_rows(tournament: Tournament, theme: Theme) -> list[Row]:
    awards = [(x.title, tournament.entrants[x.entrant].name, x.feat) for x in tournament.awards]
    styles = theme.muted, theme.bold, theme.good
    widths = [
        max(len(cells(text, theme.text)) for text in column) + 2
        for column in zip(*awards, strict=True)
    ]
    return [columns_row(zip(award, widths, styles, strict=True), theme.text) for award in awards]


def _scatter_confetti(canvas: Canvas, theme: Theme, sky: Area, seed: int) -> None:
    chance, colours = Random(seed), list(theme.pieces.values())
    for _ in range(sky.width * sky.height // _CELLS_PER_FLAKE):
        x, y = chance.randrange(sky.width), int(chance.triangular(0, sky.height - 1, 0))
        canvas.text(sky.x + x, sky.y + y, chance.choice("▀▄·"), chance.choice(colours))

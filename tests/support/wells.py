"""Wells drawn as text, top row first."""

from twinwell_engine import Action, Locked, Piece, Rules, Stack, Well
from twinwell_engine.falling import Falling

KEYS = {
    "L": Action.LEFT,
    "R": Action.RIGHT,
    "D": Action.DOWN,
    "T": Action.CLOCKWISE,
    "Z": Action.COUNTER_CLOCKWISE,
    "A": Action.HALF_TURN,
    "H": Action.HOLD,
    "!": Action.HARD_DROP,
    "<": Action.LEFT_WALL,
    ">": Action.RIGHT_WALL,
    "_": Action.FLOOR,
}


def well_of(board="", pieces="", rules="modern", **options):
    """A well holding `board`, whose first pieces are `pieces`."""
    well = Well(Rules.parse(rules), 1, **options)
    rows = board.split() if isinstance(board, str) else board
    well.stack = Stack(well.geometry.height, reversed(rows))
    well.queue.upcoming = pieces + well.queue.upcoming
    well.spawn(well.queue.take())
    return well


def put(well, kind, orientation, cells):
    """Make the falling piece the one that covers `cells`."""
    shape = well.geometry.shapes[kind].orientations[orientation]
    (x, y), (dx, dy) = min(cells), shape.cells[0]
    piece = Piece(shape, x - dx, y - dy)
    assert piece.cells == tuple(sorted(map(tuple, cells)))
    well.falling = Falling(piece, well.stack, well.rules)


def press(well, keys):
    """Apply keys with no time passing, and return the events."""
    return [event for key in keys for event in well.advance(well.frame, KEYS[key])]


def locks(events):
    return [event for event in events if isinstance(event, Locked)]


def drawn(well):
    rows = well.stack.kinds[: well.stack.top]
    return ["".join("." if cell == "." else "X" for cell in row) for row in reversed(rows)]

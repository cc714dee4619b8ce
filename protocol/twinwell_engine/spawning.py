"""Where a new piece appears, and whether it can."""

from collections.abc import Callable

from .pieces import GEOMETRIES, Piece
from .rules import Rules


def at_spawn(rules: Rules, kind: str) -> Piece:
    """The place that must be free for a new piece, unless a clutch lifts it."""
    geometry = GEOMETRIES[rules.shapes]
    x, y = geometry.spawn
    return Piece(geometry.shapes[kind], x, y + 1 if rules.spawn == "high" else y)


def spawned(
    rules: Rules, kind: str, fits: Callable[[Piece], bool], *, after_clear: bool
) -> Piece | None:
    """Where it starts to fall from. None is a top-out."""
    geometry, piece = GEOMETRIES[rules.shapes], at_spawn(rules, kind)
    if fits(piece):
        drops = geometry.drops_at_spawn and rules.spawn == "low"
        return lower if drops and fits(lower := piece.moved(0, -1)) else piece
    if rules.clutch and after_clear:
        lifts = range(1, geometry.height - piece.y - piece.shape.top)
        return next(filter(fits, (piece.moved(0, rows) for rows in lifts)), None)
    return None

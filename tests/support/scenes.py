"""Wells with their falling piece drawn in: `X` is a block, `G` garbage and `o` the piece."""

from tests.support.wells import put, well_of


def scene(picture, piece, rules="modern", **options):
    """`piece` is a kind and the way it faces, as in "TN"."""
    rows = picture.split()
    well = well_of([row.replace("o", ".") for row in rows], rules=rules, **options)
    cells = [(x, y) for y, row in enumerate(reversed(rows)) for x in range(10) if row[x] == "o"]
    put(well, piece[0], "NESW".index(piece[1]), cells)
    return well


def pictured(well):
    """The rows up to the top of the stack or the piece."""
    cells = well.piece.cells
    height = max(well.stack.top, 1 + max(y for _, y in cells))
    return [
        "".join("o" if (x, y) in cells else ".X"[well.stack.filled(x, y)] for x in range(10))
        for y in reversed(range(height))
    ]

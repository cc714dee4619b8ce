"""Playing the real client through its keyboard, and reading its wells off the screen."""

import trio

from tests.support import terminal as keys
from tests.support.sockets import LOOPBACK, until
from twinwell_client.address import Address
from twinwell_client.bot.levels import LEVELS, LevelBrain
from twinwell_client.bot.pilot import Pilot
from twinwell_client.drawing.arena import lay_out
from twinwell_client.drawing.panel import ASIDE_WIDTH
from twinwell_client.net.driver import stay_connected
from twinwell_client.net.session import Session
from twinwell_client.net.trust import Trust
from twinwell_engine import Action
from twinwell_protocol.messages import Join

PLAIN = {"NO_COLOR": "1"}  # every piece is then a pattern of characters
KEYS = {
    Action.LEFT: keys.LEFT,
    Action.RIGHT: keys.RIGHT,
    Action.DOWN: keys.DOWN,
    Action.CLOCKWISE: "x",
    Action.COUNTER_CLOCKWISE: "z",
    Action.HALF_TURN: "a",
    Action.HOLD: "c",
    Action.HARD_DROP: " ",
    Action.LEFT_WALL: keys.WALL_LEFT,
    Action.RIGHT_WALL: keys.WALL_RIGHT,
    Action.FLOOR: "v",
}
LETTERS = {"==": "I", "[]": "O", "<>": "T", "//": "S", "\\\\": "Z", "()": "J", "++": "L", "##": "G"}


def by_pattern(left, right):
    return LETTERS.get(left.data + right.data, ".")


def wells_on(terminal, others, letter=by_pattern):
    """Each full-size well of a PLAIN client, the large one first, as rows from the bottom up."""
    cells = terminal.cells
    layout = lay_out(len(cells[0]), len(cells), others, large=True)
    assert layout.scale == 1
    corners = [
        (layout.x + ASIDE_WIDTH, layout.y),
        *((x + 1, y) for x, y in layout.places if layout.other_scale),
    ]
    return [
        [
            "".join(letter(row[x + 1 + i], row[x + 2 + i]) for i in range(0, 20, 2))
            for row in cells[y + 22 : y : -1]
        ]
        for x, y in corners
    ]


def columns_of_piece(terminal, others=0):
    """Where the piece is in an otherwise empty well."""
    return {x for row in wells_on(terminal, others)[0] for x, cell in enumerate(row) if cell != "."}


def wait_for_play(terminal, others=0):
    """Until no banner covers the well."""
    terminal.wait_for("NEXT")
    middle = lay_out(len(terminal.cells[0]), len(terminal.cells), others, large=True)
    terminal.wait_until(
        lambda: terminal.cells[middle.y + 11][middle.x + ASIDE_WIDTH + 2].data == "·"
    )


class Typist:
    """Plans on a well of its own, and checks after each piece that the screen agrees."""

    def __init__(self, terminal, well, others=0, level=6):
        self.well = well
        self._terminal, self._others = terminal, others
        self._brain = LevelBrain(LEVELS[level], 0)

    def place(self):
        """Returns the events."""
        events = self.type_next()
        if not self.well.ended:
            self._terminal.wait_until(self._screen_agrees, f"the stack {self.well.stack.kinds[:8]}")
        return events

    def type_next(self):
        well, pilot, events = self.well, Pilot(10_000), []
        well.advance(well.frame + 3)
        view = pilot.question(well)
        pilot.answer(well, view, self._brain(view))
        typed = []
        for action in pilot.actions(well):
            events += well.advance(well.frame, action)
            typed.append(KEYS[action])
        self._terminal.send(*typed)
        return events

    def _screen_agrees(self):
        """The stack, and four cells more: the next piece has come."""
        shown = "".join(wells_on(self._terminal, self._others)[0])
        planned = "".join(self.well.stack.kinds[:22])
        extra = [(a, b) for a, b in zip(shown, planned, strict=True) if a != b]
        return extra == [(self.well.piece.kind, ".")] * 4


def header_of_round(server):
    """Look in as a spectator, to learn the seed."""

    async def look():
        session, address = (
            Session("camera", join=Join("main", watch=True)),
            Address(LOOPBACK, server.port),
        )
        async with trio.open_nursery() as nursery:
            nursery.start_soon(stay_connected, session, address, Trust(address, identify=False))
            header = (await until(lambda: session.round)).header
            session.quit()
        return header

    return trio.run(look)


def top_out(terminal, until_text):
    def done():
        if not (shown := until_text in terminal.text):
            terminal.send(" ")
        return shown

    terminal.wait_until(done, until_text)

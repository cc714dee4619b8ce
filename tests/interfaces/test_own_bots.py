"""What docs/bots.md has offered to a bot of one's own keeps its names and shapes.

tests/bot/test_command.py plays the manual's example against a server.
"""

import inspect
from dataclasses import asdict

from tests.support.wells import well_of
from twinwell_client import bot
from twinwell_client.bot.view import view_of

RULES = """shapes rotation randomizer previews hold ghost hard_drop gravity locking lock_frames
lock_resets clearing spins scoring attack garbage_delay garbage_cap margin_seconds losing dig_rows
dig_more goal_lines goal_seconds brawl_seconds"""


def test_run_takes_a_function_and_a_name():
    assert {"Placement", "View", "run"} <= set(bot.__all__)
    signature = inspect.signature(bot.run)
    signature.bind(choose=min)
    signature.bind(min, name="Flat")
    assert signature.parameters["name"].default == "Bot"


def test_a_view_has_every_part_that_the_manual_lists():
    view = view_of(well_of("GGG....GGG", "ITOSZJ"))
    assert isinstance(view, bot.View)
    assert view.rows[:2] == ("GGG....GGG", "..........")
    assert (view.piece.kind, [x for x, _ in sorted(view.piece.cells)]) == ("I", [3, 4, 5, 6])
    assert (view.held, view.can_hold, view.previews) == (None, True, "TOSZJ")
    assert (view.garbage, view.combo, view.back_to_back) == (0, -1, -1)
    assert type(view.placed) is int
    assert asdict(view.rules).keys() >= set(RULES.split())


def test_a_placement_is_a_kind_cells_and_a_spin_in_plain_values():
    view = view_of(well_of("GGG....GGG", "IT"))
    cells = (3, 0), (4, 0), (5, 0), (6, 0)
    placements, flat = view.placements(), bot.Placement(kind="I", cells=cells)
    assert type(placements) is list
    assert [sum(each.kind == kind for each in placements) for kind in "IT"] == [17, 34]
    assert placements[placements.index(flat)] == bot.Placement("I", cells, "none")
    assert tuple(flat) == ("I", cells, "none")
    assert view.after(placement=flat) == ("..........",) * len(view.rows)

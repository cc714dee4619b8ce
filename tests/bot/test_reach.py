import random

import pytest

from tests.support.wells import locks, well_of
from twinwell_client.bot.route import find_route
from twinwell_client.bot.view import Placement, view_of
from twinwell_engine import Action, Spin

RULES = ["modern", "league", "modern,rotation=srs", "modern,rotation=one_way", "retro", "classic"]


def ragged(chance, rows):
    density = chance.choice((0.25, 0.45))
    return ["".join(".X"[chance.random() < density] for _ in range(9)) + "." for _ in range(rows)]


def by_trying_every_key(start):
    """What the engine itself lets the falling piece do, with the best spin for each place."""
    found, seen, frontier = {}, set(), [start.falling]
    while frontier:
        falling = frontier.pop()
        state = falling.piece, falling.spin
        if state in seen:
            continue
        seen.add(state)
        if falling.resting:
            spins = found.get(falling.piece.cells, Spin.NONE), falling.spin
            found[falling.piece.cells] = max(spins, key=list(Spin).index)
            if start.rules.locking == "touch":
                continue
        left, right, down, *turned = twins = [falling.copy(start.stack) for _ in range(6)]
        left.shift(-1, False)
        right.shift(1, False)
        down.drop(1)
        for quarters, twin in enumerate(turned, 1):
            twin.turn(quarters)
        frontier += twins
    return found


@pytest.mark.parametrize("rules", RULES)
def test_the_placements_are_exactly_those_the_engine_allows(rules):
    chance = random.Random(rules)
    for kind in "TTTSZLJIO":
        well = well_of(ragged(chance, chance.choice((3, 6, 16))), kind, f"{rules},hold=false")
        found = {placement.cells: placement.spin for placement in view_of(well).placements()}
        assert found == by_trying_every_key(well)


@pytest.mark.parametrize("rules", ["modern", "league"])
def test_every_placement_has_a_route_that_earns_its_spin(rules):
    chance = random.Random(rules)
    spins = set()
    for kind in "TTTTSLI":
        start = well_of(ragged(chance, 5), kind, f"{rules},hold=false")
        for target in view_of(start).placements():
            well = start.copy()
            for action, piece in find_route(well.rules, well.stack, well.piece, target):
                for _ in range(well.piece.y - piece.y if action is Action.DOWN else 1):
                    well.advance(0, action)
            [lock] = locks(well.advance(0, Action.HARD_DROP))
            assert (lock.piece.cells, lock.clear.spin) == (target.cells, target.spin)
            spins.add(target.spin)
    assert spins == set(Spin)


def test_a_sealed_cave_has_no_route():
    well = well_of("XXXXXXXXX. ..XXXXXXX. ..XXXXXXX.", "O")
    cave = Placement("O", ((0, 0), (0, 1), (1, 0), (1, 1)))
    assert find_route(well.rules, well.stack, well.piece, cave) is None
    assert cave not in view_of(well).placements()


@pytest.mark.parametrize(
    ("rules", "kinds"), [("modern", "IO"), ("modern,hold=false", "I"), ("modern,previews=0", "I")]
)
def test_holding_is_offered_only_when_it_brings_a_piece_the_player_can_see(rules, kinds):
    placements = view_of(well_of("", "IO", rules)).placements()
    assert {placement.kind for placement in placements} == set(kinds)


def test_the_rows_after_a_placement_have_its_blocks_and_no_full_line():
    view = view_of(well_of("..GGGGGGGG", "O"))
    rows = view.after(Placement("O", ((0, 0), (0, 1), (1, 0), (1, 1))))
    assert rows == ("OO........", *[".........."] * 39)

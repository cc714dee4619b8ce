import pytest

from tests.support.wells import KEYS, locks, press, put, well_of
from twinwell_engine import Stack, Turned
from twinwell_engine.inputs import QUARTER_TURNS
from twinwell_engine.kicks import turn

ORIENTATIONS = ["north", "east", "south", "west"]
TURN_KEYS = {"cw": "T", "ccw": "Z", "180": "A"}


def well_for(case, rotation):
    well = well_of(rules=f"rotation={rotation}")
    well.stack = Stack(well.geometry.height, reversed(case["board"]))
    put(well, case["piece"], ORIENTATIONS.index(case["orientation"]), case["cells"])
    return well


@pytest.mark.parametrize(
    ("name", "rotation"), [("srs_rotation.jsonl", "srs"), ("srs_plus_rotation.jsonl", "srs+")]
)
def test_every_turn_lands_where_other_engines_put_it(vectors, name, rotation):
    for case in vectors(name):
        well, key, expect = well_for(case, rotation), TURN_KEYS[case["turn"]], case["expect"]
        kicked = turn(well.stack, well.piece, QUARTER_TURNS[KEYS[key]], rotation)
        events = press(well, key)

        assert events == ([Turned(0)] if expect else []), case["id"]
        assert (kicked and kicked[1]) == (expect and expect["kick"]), case["id"]
        after = expect or case
        assert [list(cell) for cell in well.piece.cells] == after["cells"], case["id"]
        assert ORIENTATIONS[well.piece.shape.orientation] == after["orientation"], case["id"]


def test_every_t_spin_is_judged_as_other_engines_judge_it(vectors):
    for case in vectors("t_spin.jsonl"):
        [lock] = locks(press(well_for(case, "srs"), TURN_KEYS[case["turn"]] + "!"))
        found = {
            "cells": [list(cell) for cell in lock.piece.cells],
            "spin": lock.clear.spin,
            "lines": lock.clear.lines,
        }
        assert found == {key: case["expect"][key] for key in found}, case["id"]

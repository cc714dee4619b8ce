import pytest

from tests.support.wells import drawn, press, well_of
from twinwell_engine.gravity import fall_interval_ms

pytestmark = pytest.mark.parametrize("preset", ["retro", "classic"])


def test_every_shape_turns_as_in_the_original(vectors, preset):
    for kind, expected in vectors(f"{preset}_shapes.json").items():
        well = well_of(pieces=kind, rules=preset)
        for cells in [*expected, expected[0]]:
            assert [list(cell) for cell in well.piece.cells] == sorted(cells), kind
            press(well, "T")


def test_every_recorded_game_plays_out_as_in_the_original(vectors, preset):
    for game in vectors(f"{preset}_games.jsonl"):
        well = well_of(pieces="".join(step["piece"] for step in game["steps"]), rules=preset)
        for number, step in enumerate(game["steps"], 1):
            where = f"{game['id']} step {number}"
            assert well.piece.kind == step["piece"], where
            dealt = well.queue.dealt
            press(well, step["keys"])
            while well.queue.dealt == dealt and not well.ended:
                well.advance(well.next_change())
            found = {
                "board": drawn(well),
                "lines": well.lines,
                "interval_ms": fall_interval_ms(well.rules.gravity, well.lines),
                "level": well.level,
            }
            assert {key: found[key] for key in step["expect"]} == step["expect"], where

"""A recorded game of Cold Clear 2, played again through our frontend, pilot and engine."""

import pytest

from tests.support.wells import locks, well_of
from twinwell_client.bot.tbp.frontend import Frontend
from twinwell_client.bot.virtual_player import VirtualPlayer

LINES_CLEARED = 56


def of_type(messages, kind):
    return [message for message in messages if message["type"] == kind]


@pytest.mark.parametrize("rules", ["modern", "modern,rotation=srs"])
def test_every_recorded_move_is_reached_with_its_spin(vectors, rules):
    recorded = [line["message"] for line in vectors("tbp_exchange.jsonl")]
    [start], plays = of_type(recorded, "start"), of_type(recorded, "play")
    pieces = start["queue"] + [message["piece"] for message in of_type(recorded, "new_piece")]
    well = well_of(pieces="".join(pieces), rules=rules)
    well.queue.dealt = 1  # as in a new round
    frontend, sent, wanted = Frontend(), [], []

    def brain(view):
        sent.extend(frontend.catch_up(view))
        choice = frontend.choices(view, {"moves": [plays[view.placed]["move"]]})[0]
        wanted.append(choice.cells)
        return [choice]

    player, locked = VirtualPlayer(well, brain, pieces_per_second=3), []
    while len(locked) < len(plays) and not well.ended:
        locked += locks(player.play_frame())

    assert [lock.piece.cells for lock in locked] == wanted
    assert [lock.clear.spin for lock in locked] == [play["move"]["spin"] for play in plays]
    assert well.lines == LINES_CLEARED
    # We also say what the recorded frontend said, up to the last move.
    told = [message for message in recorded if message["type"] in ("start", "play", "new_piece")]
    assert len(of_type(sent, "play")) == len(plays) - 1
    assert sent == told[: len(sent)]

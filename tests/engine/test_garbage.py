from collections import deque
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.wells import drawn, press, well_of
from twinwell_engine import (
    Attacked,
    Ended,
    Ending,
    Garbage,
    GarbageRose,
    IllegalInputError,
    Rules,
    Skip,
    Stack,
    Well,
)
from twinwell_engine.garbage import GarbageQueue

QUADS = ["XXXXXXXXX."] * 9


def receive(well, lines, hole=0, seen=0):
    well.advance(well.frame, Garbage(well.garbage.arrivals + 1, 1, lines, hole, seen))


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def test_garbage_enters_from_below_with_one_hole_for_each_attack():
    well = well_of(pieces="O")
    receive(well, 2, hole=0)
    receive(well, 1, hole=7)
    well.advance(20)
    assert only(GarbageRose, press(well, "!")) == [GarbageRose(20, 2, 1), GarbageRose(20, 1, 1)]
    assert drawn(well) == ["....XX....", "....XX....", ".XXXXXXXXX", ".XXXXXXXXX", "XXXXXXX.XX"]


@pytest.mark.parametrize(
    ("rules", "frames", "enters"),
    [("modern", 19, False), ("modern", 20, True), ("garbage_delay=0", 0, True)],
)
def test_garbage_waits_out_its_delay(rules, frames, enters):
    well = well_of(rules=rules)
    well.advance(7)
    receive(well, 1)
    well.advance(7 + frames)
    assert bool(only(GarbageRose, press(well, "!"))) == enters


def test_a_lock_that_clears_keeps_garbage_out():
    well = well_of("X......... XXXXXX....", "I")
    receive(well, 3)
    well.advance(20)
    press(well, ">!")
    assert (drawn(well), well.garbage.lines) == (["X........."], 3)


@pytest.mark.parametrize(("rules", "rows"), [("modern", [6, 2, 3]), ("garbage_cap=3", [3, 3])])
def test_no_more_than_the_cap_enters_on_one_lock(rules, rows):
    well = well_of(rules=rules)
    receive(well, 6)
    receive(well, 5)
    well.advance(20)
    assert [rose.lines for rose in only(GarbageRose, press(well, "!!"))] == rows


def test_an_attack_cancels_the_oldest_garbage_even_during_its_delay():
    well = well_of(QUADS, "I")
    receive(well, 3, hole=1)
    receive(well, 3, hole=2)
    assert only(Attacked, press(well, "T>!")) == []
    assert [(pending.lines, pending.hole) for pending in well.garbage.pending] == [(2, 2)]


def test_what_is_left_after_cancelling_is_sent():
    well = well_of(QUADS, "I")
    receive(well, 1)
    assert only(Attacked, press(well, "T>!")) == [Attacked(0, 3, seen=1)]


def test_garbage_queues_during_a_skip():
    well = well_of()
    receive(well, 2)
    assert well.advance(0, Skip(3000)) == []
    assert well.garbage.lines == 2


@pytest.mark.parametrize(("height", "ended"), [(38, None), (39, Ended(20, Ending.TOPPED_OUT))])
def test_garbage_that_pushes_a_block_past_the_top_ends_the_well(height, ended):
    well = well_of(["X........."] * height)
    receive(well, 2)
    well.advance(20)
    press(well, "!")
    assert well.ended == ended


@pytest.mark.parametrize(
    "garbage", [Garbage(2, 1, 1, 0), Garbage(1, 1, 0, 0), Garbage(1, 1, 1, 10)]
)
def test_malformed_or_misnumbered_garbage_is_illegal(garbage):
    with pytest.raises(IllegalInputError):
        well_of().advance(0, garbage)


@pytest.mark.parametrize(("duel", "seen", "queued"), [(True, 0, 2), (True, 1, 6), (False, 0, 6)])
def test_only_attacks_that_crossed_in_a_duel_cancel_on_arrival(duel, seen, queued):
    well = well_of(QUADS, "I", duel=duel)
    press(well, "T>!")
    receive(well, 6, seen=seen)
    assert well.garbage.lines == queued


# A side attacks with so many lines, or for 0 takes the next attack off the wire.
@given(
    st.lists(st.tuples(st.integers(0, 1), st.integers(0, 9) | st.just(0)), max_size=60),
    st.booleans(),
)
def test_crossing_attacks_leave_what_they_would_with_no_latency(moves, opening):
    queues, wires, attacked = [GarbageQueue(True), GarbageQueue(True)], [deque(), deque()], [0, 0]

    def deliver(side):
        lines, seen = wires[side].popleft()
        queues[side].arrive(Garbage(queues[side].arrivals + 1, 1 - side, lines, 0, seen), 0)

    for side, lines in moves:
        waiting = queues[side].lines
        left = queues[side].cancel(lines, opening=opening)
        cancelled = waiting - queues[side].lines
        assert left + cancelled == lines or (opening and lines < left + cancelled <= 2 * lines)
        attacked[side] += left + cancelled
        if left:
            wires[1 - side].append((left, queues[side].arrivals))
        elif not lines and wires[side]:
            deliver(side)
    for side in (0, 1):
        while wires[side]:
            deliver(side)
    lead = attacked[0] - attacked[1]
    assert [queue.lines for queue in queues] == [max(0, -lead), max(0, lead)]


@pytest.mark.parametrize(
    ("rules", "waiting", "still_waiting", "sent"),
    [
        ("opener_pieces=1", 9, 1, []),
        ("opener_pieces=1", 6, 0, []),
        ("opener_pieces=1", 3, 0, [1]),
        ("modern", 9, 5, []),
    ],
)
def test_an_attack_in_the_opening_cancels_double_but_sends_no_more(
    rules, waiting, still_waiting, sent
):
    well = well_of(QUADS, "I", rules)
    receive(well, waiting)
    assert [attack.lines for attack in only(Attacked, press(well, "T>!"))] == sent
    assert well.garbage.lines == still_waiting


@pytest.mark.parametrize(("piece", "still_waiting"), [(14, 1), (15, 5)])
def test_the_opening_of_league_lasts_fourteen_pieces(piece, still_waiting):
    well = well_of(QUADS[:5], "O" * piece + "I", "league")
    press(well, "H" + "".join(("<!", "<RR!", "!")[n % 3] for n in range(piece - 1)))
    receive(well, 9)
    press(well, "T>!")
    assert well.garbage.lines == still_waiting


@pytest.mark.parametrize(("waiting", "still_waiting"), [(9, 0), (8, 3)])
def test_only_one_who_has_sent_no_more_than_is_waiting_cancels_double(waiting, still_waiting):
    well = well_of(["XXXXXXXXX."] * 13, "IOIOI", "league")
    assert [attack.lines for attack in only(Attacked, press(well, "T>!!T>!"))] == [4, 5]
    press(well, "<!")
    receive(well, waiting)
    press(well, "T>!")
    assert well.garbage.lines == still_waiting


def test_attacks_that_cross_in_the_opening_cancel_one_for_one():
    well = well_of(QUADS, "I", "league", duel=True)
    press(well, "T>!")
    receive(well, 9, seen=0)
    assert well.garbage.lines == 5


def holes_of(lines, rules, seed=1):
    """In order of entry, of one attack."""
    well = Well(Rules.parse(rules), seed)
    receive(well, lines, hole=3)
    well.advance(20)
    for _ in range(0, lines, well.rules.garbage_cap):
        well.advance(well.frame + 3)
        well.stack = Stack(well.geometry.height)
        well.spawn("O")
        risen = sum(rose.lines for rose in only(GarbageRose, press(well, "!")))
        yield from (row.index(".") for row in reversed(well.stack.kinds[:risen]))


@pytest.mark.parametrize(("percent", "least", "most"), [(0, 0, 0), (30, 260, 340), (100, 999, 999)])
def test_messiness_is_the_chance_that_the_hole_moves_between_rows(percent, least, most):
    holes = list(holes_of(1000, f"garbage_messiness={percent}"))
    assert holes[0] == 3
    assert least <= sum(above != below for above, below in pairwise(holes)) <= most
    assert len(set(holes)) == (10 if percent else 1)


def test_messy_holes_depend_on_the_seed_and_not_on_the_cap():
    holes = list(holes_of(40, "garbage_messiness=50"))
    assert holes == list(holes_of(40, "garbage_messiness=50,garbage_cap=1"))
    assert holes != list(holes_of(40, "garbage_messiness=50", seed=2))


def test_a_copy_meets_the_same_messy_rows_after_a_part_is_cancelled():
    well = well_of(QUADS, "IO", "garbage_messiness=100")
    receive(well, 10, hole=3)
    well.advance(20)
    press(well, "T>!")
    twin = well.copy()
    assert only(GarbageRose, press(well, "!")) == [GarbageRose(20, 6, 1)]
    press(twin, "!")
    assert twin.checksum() == well.checksum()
    assert all(above != below for above, below in pairwise(drawn(well)[-6:]))

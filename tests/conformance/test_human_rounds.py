"""Rounds that people played on TETR.IO go the same way here, lock by lock."""

from collections import deque

import pytest

from tests.support.human_rounds import (
    RULES,
    DisagreementError,
    Lock,
    expect,
    locks_of,
    replay_of_round,
)
from tests.support.wells import locks
from twinwell_engine import Garbage
from twinwell_engine.attack import Chain, attacks, margin
from twinwell_engine.garbage import GarbageQueue


def check(record):
    replay = replay_of_round(record)
    made = [attacks_of(locks(track.play_to(track.through))) for track in replay.tracks()]
    check_garbage(record, [list(each) for each in made])


def attacks_of(locked):
    """For each lock, its separate attacks: each has a hole of its own."""
    chain = Chain()
    for lock in locked:
        factor = margin(lock.frame, RULES.margin_seconds)
        chain, made = attacks(RULES.attack, chain, lock.clear, factor)
        yield made


def check_garbage(record, made):
    """What waits and rises in a well is what its rival had sent by then, less what was cancelled.

    The lag is unknown, so an attack stays on its way until the record needs it.
    """
    wells = [locks_of(well) for well in record["wells"]]
    queues, wires = [GarbageQueue(duel=True) for _ in wells], [deque() for _ in wells]
    order = [(lock.frame, seat, n) for seat in (0, 1) for n, lock in enumerate(wells[seat])]
    hole_of = [{} for _ in wells]  # by attack
    for _, seat, index in sorted(order):
        lock, queue, wire = wells[seat][index], queues[seat], wires[seat]
        where = f"round {record['id']}, well {seat + 1}, lock {index + 1}"
        expect(queue.lines == lock.waiting, f"{where}: {queue.lines} lines wait")
        left = wells[seat][index + 1].waiting if index + 1 < len(wells[seat]) else 0
        while wire and queue.lines < len(lock.holes) + (left and left + lock.attack):
            lines, seen = wire.popleft()
            number = queue.arrivals + 1  # also given as the sender, which its rows keep
            queue.arrive(Garbage(number, sender=number, lines=lines, hole=0, seen=seen), 0)
        for lines in made[seat][index]:
            if sent := queue.cancel(lines):
                wires[1 - seat].append((sent, queue.arrivals))
        rising = queue.take_ready(0, len(lock.holes), next_hole=lambda hole: hole)
        numbers = [number for rows, number in rising for _ in rows]
        expect(len(numbers) == len(lock.holes), f"{where}: more rises than was sent")
        for number, hole in zip(numbers, lock.holes, strict=True):
            same = hole_of[seat].setdefault(number, hole) == hole
            expect(same, f"{where}: one attack has two holes")


def test_every_round_plays_as_recorded(vectors):
    for record in vectors("human_rounds.jsonl"):
        check(record)


CHANGES = {
    "frame": lambda frame: 0,
    "kind": lambda kind: "L" if kind == "J" else "J",
    "cells": lambda cells: [[x, y + 1] for x, y in cells],
    "spin": lambda spin: "mini" if spin == "full" else "full",
    "lines": lambda lines: lines + 1,
    "attack": lambda attack: attack + 1,
    "held": lambda held: "L" if held == "J" else "J",
    "waiting": lambda waiting: waiting + 1,
    "holes": lambda holes: [*holes, 0],
}


@pytest.mark.parametrize("figure", Lock._fields)
def test_a_changed_figure_is_noticed(vectors, figure):
    record = vectors("human_rounds.jsonl")[0]
    recorded, index = record["wells"][0]["locks"], Lock._fields.index(figure)
    lock = recorded[len(recorded) // 2]
    lock[index] = CHANGES[figure](lock[index])
    with pytest.raises(DisagreementError):
        check(record)

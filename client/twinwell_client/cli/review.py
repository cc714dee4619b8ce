"""A review as text or as JSON, for `tetris-replay review`."""

import sys
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ..bot.view import Placement
from ..cells.canvas import Row
from ..drawing.review import comparison, situation_rows
from ..drawing.review_words import CAVEAT, tally, verdict
from ..drawing.theme import Theme
from ..drawing.well import well_width
from ..drawing.words import clock
from ..replays.timeline import Timeline
from ..review.analysis import Analysis
from ..review.judge import Mistake

_SHOWN = 5


def analyse(timeline: Timeline, seat: int) -> Analysis:
    """Shows its progress if standard error is a terminal."""
    analysis, shown = Analysis(timeline, seat), ""
    if not sys.stderr.isatty():
        return analysis.run()
    for _ in analysis.steps:
        if (progress := f"judging: {analysis.share_done:.0%}") != shown:
            shown = progress
            print(shown, end="\r", file=sys.stderr, flush=True)
    print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
    return analysis


def findings(analysis: Analysis) -> dict[str, Any]:
    players = analysis.replay.header.players
    return {
        "player": players[analysis.seat].name,
        "pieces": analysis.pieces,
        "judged": analysis.judged,
        "verdict": verdict(analysis),
        "turning_point": analysis.fall.start if analysis.fall else None,
        "danger": [
            {"player": players[seat].name, "rows": [each[:2] for each in readings]}
            for seat, readings in analysis.courses
        ],
        "mistakes": [
            {
                "piece": each.turn.number,
                "frame": each.turn.frame,
                "loss": round(each.loss, 2),
                "why": each.reason.words,
                "played": _placement(each.turn.played),
                "better": _placement(each.better),
            }
            for each in analysis.mistakes
        ],
    }


def report(analysis: Analysis) -> Iterator[str]:
    name = analysis.replay.header.players[analysis.seat].name
    yield verdict(analysis)
    worst = f" The worst {_SHOWN}:" if len(analysis.mistakes) > _SHOWN else ""
    yield f"{name} made {tally(analysis)}.{worst}"
    for mistake in analysis.mistakes[:_SHOWN]:
        yield from ("", f"{clock(mistake.turn.frame)} {mistake.reason.words}")
        yield from _drawn(mistake, name)
    yield from ("", CAVEAT)


def _placement(placement: Placement) -> dict[str, Any]:
    return {"kind": placement.kind, "cells": placement.cells, "spin": placement.spin}


def _drawn(mistake: Mistake, name: str) -> Iterator[str]:
    theme, turn = Theme("night", "none"), mistake.turn
    top = max(turn.top, *(y + 1 for _, y in turn.played.cells + mistake.better.cells))
    played, better = comparison(mistake, name, theme, top + 3, 1)
    gap: Row = [(" ", theme.text)] * (well_width(1) + 2)
    blank: Row = []
    aside = [blank, *situation_rows(mistake, theme)]
    for rows in zip_longest(played, better, aside, fillvalue=blank):
        padded = (cell for row in rows for cell in row + gap[len(row) :])
        yield "".join(text for text, _ in padded).rstrip()

"""The solo modes. Each is a preset with a few options changed."""

from collections.abc import Mapping
from typing import NamedTuple

from twinwell_engine import PRESETS, Rules
from twinwell_engine.rules import Value


class Mode(NamedTuple):
    name: str
    summary: str
    ranked_by: str  # "time", "score", or nothing
    options: Mapping[str, Value] = {}
    preset: str = "modern"

    def rules(self, base: Rules | None = None) -> Rules:
        return (base or PRESETS[self.preset]).changed(self.options)


_CALM: Mapping[str, Value] = {"gravity": "steady", "margin_seconds": 0}
MODES = {
    mode.name: mode
    for mode in (
        Mode("sprint", "Clear 40 lines as fast as you can", "time", {**_CALM, "goal_lines": 40}),
        Mode(
            "marathon",
            "150 lines through 15 levels, for score",
            "score",
            {**_CALM, "gravity": "marathon", "goal_lines": 150},
        ),
        Mode("ultra", "Two minutes, for score", "score", {**_CALM, "goal_seconds": 120}),
        Mode(
            "dig", "Clear ten rows of garbage against the clock", "time", {**_CALM, "dig_rows": 10}
        ),
        Mode("zen", "No end, no hurry, and undo", "", {**_CALM, "losing": "never"}),
        Mode("retro", "One-way turns, no preview, a point a line", "score", preset="retro"),
        Mode("classic", "Pieces lock as soon as they touch", "score", preset="classic"),
        Mode("modern", "The versus rules, until gravity wins", "score"),
        Mode("league", "The league rules, until gravity wins", "score", preset="league"),
    )
}


def mode_named(name: str) -> Mode:
    if (mode := MODES.get(name.strip().lower())) is None:
        raise ValueError(f"unknown mode {name!r:.30}; use {', '.join(MODES)}")
    return mode

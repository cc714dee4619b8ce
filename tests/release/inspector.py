"""A bot that writes down all that its version offers it, as JSON, and then loses quickly.

python inspector.py REPORT ADDRESS [FLAGS]
"""

import inspect
import json
import sys
from pathlib import Path

from twinwell_client import bot

REPORT = Path(sys.argv.pop(1))


def offered(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name, "default": repr(each.default)}
        for each in inspect.signature(function).parameters.values()
    ]


def report(view):
    placements = sorted(view.placements())
    things = {"view": view, "piece": view.piece, "rules": view.rules, "placement": placements[0]}
    # Of the piece and the rules, the manual offers these parts.
    names = {"piece": ["kind", "cells"], "rules": view.rules.__dataclass_fields__}
    members = {
        f"{title}.{name}": getattr(thing, name)
        for title, thing in things.items()
        for name in names.get(title, offered(thing))
    }
    members |= {name: getattr(bot, name) for name in bot.__all__}
    kind, cells, spin = placements[0]
    assert bot.Placement(kind, cells, str(spin)) == placements[0]
    return {
        "signatures": {name: parameters(each) for name, each in members.items() if callable(each)},
        "types": {name: type(each).__name__ for name, each in members.items()},
        "values": {"placements": placements, "after": view.after(placements[0])},
    }


def choose(view):
    if not REPORT.exists():
        REPORT.write_text(json.dumps(report(view)))
    return max(view.placements(), key=lambda placement: max(y for _, y in placement.cells))


bot.run(choose, name=REPORT.stem)

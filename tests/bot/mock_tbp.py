"""A small TBP bot with a choice of faults. It shares no code with the frontend that it tests.

Run as `mock_tbp.py FAULT DIARY`. The diary gets its process id, then each message's type.
"""

import json
import os
import sys
import threading
from pathlib import Path

CELLS = {
    "I": [(-1, 0), (0, 0), (1, 0), (2, 0)],
    "O": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "T": [(-1, 0), (0, 0), (1, 0), (0, 1)],
    "L": [(-1, 0), (0, 0), (1, 0), (1, 1)],
    "J": [(-1, 0), (0, 0), (1, 0), (-1, 1)],
    "S": [(-1, 0), (0, 0), (0, 1), (1, 1)],
    "Z": [(-1, 1), (0, 1), (0, 0), (1, 0)],
}
FACINGS = ["north", "east", "south", "west"]
HANG_SECONDS = 60


def command(fault, diary):
    return [sys.executable, "-I", "-S", __file__, fault, str(diary)]


def read_diary(diary):
    """The bot's process id, and the types of the messages it received."""
    pid, *types = diary.read_text().split()
    return int(pid), types


def cells(at):
    turned = CELLS[at["type"]]
    for _ in range(FACINGS.index(at["orientation"])):
        turned = [(y, -x) for x, y in turned]
    return {(at["x"] + x, at["y"] + y) for x, y in turned}


def fits(at, blocks):
    return all(0 <= x < 10 and y >= 0 and (x, y) not in blocks for x, y in cells(at))


def lowest_drop(kind, blocks):
    drops = []
    for facing in FACINGS:
        for x in range(10):
            at = {"type": kind, "orientation": facing, "x": x, "y": 19}
            if fits(at, blocks):
                while fits(at | {"y": at["y"] - 1}, blocks):
                    at["y"] -= 1
                drops.append(at)
    return sorted(drops, key=lambda at: sum(y for _, y in cells(at)))[:1]


def without_full_rows(blocks):
    full = [y for y in range(40) if all((x, y) in blocks for x in range(10))]
    return {(x, y - sum(row < y for row in full)) for x, y in blocks if y not in full}


def say(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def suggest(fault, asked, kind, blocks):
    places = lowest_drop(kind, blocks)
    in_mid_air = {"type": kind, "orientation": "north", "x": 4, "y": 12}
    if fault == "hangs":
        threading.Event().wait(HANG_SECONDS)
    elif fault == "dies":
        sys.exit("out of \x1b[31mcheese")
    elif fault == "junk":
        print("\x1b]0;title\x07hello\x1b[2J there", flush=True)
    elif fault == "endless_line":
        print("x" * 2_000_000, end="", flush=True)
    elif fault == "malformed":
        places = [in_mid_air | {"orientation": "up\x1b[2J"}]
    elif fault == "unreachable":
        places = [in_mid_air]
    elif fault == "first_unreachable":
        places = [in_mid_air, *places]
    elif fault == "always_empty" or (fault == "empty_at_first" and asked < 3):
        places = []
    elif fault == "chatty":
        say("weather", outlook="fine")
        print("noise " * 50_000, file=sys.stderr)
    say("suggestion", moves=[{"location": at, "spin": "none"} for at in places])


def main(fault, diary):
    print(os.getpid(), file=diary, flush=True)
    say("info", name="Mock", version="1", author="Twinwell", features=[])
    asked, queue, blocks = 0, [], set()
    for line in sys.stdin:
        message = json.loads(line)
        print(message["type"], file=diary, flush=True)
        match message:
            case {"type": "rules"} if fault == "refuses":
                say("error", reason="unsupported_rules")
            case {"type": "rules"}:
                say("ready")
            case {"type": "start", "queue": queue, "board": board}:
                blocks = {(x, y) for y in range(40) for x in range(10) if board[y][x]}
            case {"type": "play", "move": move}:
                blocks = without_full_rows(blocks | cells(move["location"]))
                queue.pop(0)
            case {"type": "new_piece", "piece": piece}:
                queue.append(piece)
            case {"type": "suggest"}:
                asked += 1
                suggest(fault, asked, queue[0], blocks)
            case {"type": "quit"}:
                return


if __name__ == "__main__":
    with Path(sys.argv[2]).open("w") as opened:
        main(sys.argv[1], opened)

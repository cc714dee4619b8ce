"""A tournament of real bots, with the server killed on the way.

    python -m benchmarks.evening [--bots N] [--format FORMAT] [--kills N]

The exit status is 1 if a bot was dropped, missed a match, or was told of a round that was lost.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.processes import Server, command, run, wait_until

_ROUNDS_BETWEEN_KILLS = 6
_PATIENCE_SECONDS = 900


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--bots", type=int, default=12)
    parser.add_argument("--format", default="double-knockout")
    parser.add_argument("--kills", type=int, default=2)
    options, began = parser.parse_args(), time.monotonic()
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        folder = Path(home, "server")
        server = stack.enter_context(Server(folder))
        flags = [f"--format={options.format}", f"--wait-for={options.bots}", "--level=1", "--pps=8"]
        words = [command("tetris-bot"), f"{server.address}/den", "--name=bot", *flags]
        variables = os.environ | {"HOME": home, "XDG_DATA_HOME": home}
        bots = []
        for _ in range(options.bots):
            bot = subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=variables)
            bots.append(stack.enter_context(bot))
            stack.callback(bot.kill)

        def standings(*more):
            return run("tetris-server", "--data-dir", folder, "--standings=den", *more).stdout

        for _ in range(options.kills):
            enough = lambda s=server: s.log.count(" won by ") >= _ROUNDS_BETWEEN_KILLS  # noqa: E731
            wait_until(enough, "more rounds", _PATIENCE_SECONDS)
            server.process.kill()
            server.process.wait()
            print(f"killed the server after {time.monotonic() - began:.0f} s", flush=True)
            server = stack.enter_context(Server(folder, port=server.port))
        finished = lambda: time.sleep(2) or json.loads(standings("--json"))["finished"]  # noqa: E731
        wait_until(finished, "the podium", _PATIENCE_SECONDS)
        print(standings(), end="")
        rows = json.loads(standings("--json"))["standings"]
        dropped = sum(bot.poll() is not None for bot in bots)
        for bot in bots:
            bot.kill()
        told = sum(len(bot.stdout.readlines()) for bot in bots)
        replays = [run("tetris-replay", "info", "--json", f).stdout for f in folder.glob("*/*.twr")]
        kept = sum(len(json.loads(each)["players"]) for each in replays)
    unplayed = sum(row["wins"] > row["rounds_won"] or row["withdrawn"] for row in rows)
    print(f"{len(replays)} rounds; bots were told {told} results, and {kept} are kept")
    print(f"{len(rows)} entrants, {dropped} dropped, {unplayed} with a match unplayed")
    sys.exit(told > kept or dropped or unplayed or len(rows) != options.bots)


if __name__ == "__main__":
    main()

"""A stand-in for `cloudflared`, which writes what a quick tunnel does and connects to nothing."""

import json
import os
import sys
from pathlib import Path

REGISTERED = "Registered tunnel connection connIndex=0 location=ams01 protocol=http2", "INF"
UNAUTHORIZED = (
    'Register tunnel error from server side error="Unauthorized: Tunnel not found"',
    "ERR",
)

_SCRIPT = """#!{python}
import json, os, pathlib, sys, time

folder = pathlib.Path(__file__).parent
with open(folder / "runs", "a") as runs:
    run = {{"pid": os.getpid(), "arguments": sys.argv[1:], "environment": list(os.environ)}}
    print(json.dumps(run), file=runs)
number = len((folder / "runs").read_text().splitlines())


def say(text, level="INF"):
    print("2026-01-01T00:00:00Z", level, text, file=sys.stderr, flush=True)


say("Subject to the terms of use (https://www.cloudflare.com/website-terms/)")
say("Requesting new quick Tunnel on trycloudflare.com...")
if number <= {failures}:
    sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": EOF')
say("+" + "-" * 92 + "+")
say("|  Your quick Tunnel has been created! Visit it at "
    "(it may take some time to be reachable):  |")
say("|  " + f"https://stand-in-run-{{number}}.trycloudflare.com".ljust(90) + "|")
say("+" + "-" * 92 + "+")
if {registers}:
    say(*{REGISTERED!r})
with open(folder / f"lines-{{number}}", "a+") as lines:
    lines.seek(0)
    for _ in range(6000):
        for line in lines.readlines():
            say(*json.loads(line))
        time.sleep(0.02)
"""


class Cloudflared:
    """With `environment`, it is the only program to be found. Its first `failures` runs fail."""

    def __init__(self, folder, failures=0, registers=True):
        self._folder = Path(folder)
        self._folder.mkdir()
        program = self._folder / "cloudflared"
        facts = {"failures": failures, "registers": registers, "REGISTERED": REGISTERED}
        program.write_text(_SCRIPT.format(python=sys.executable, **facts))
        program.chmod(0o755)
        (self._folder / "runs").touch()
        self.environment = {**os.environ, "PATH": str(folder)}

    @property
    def runs(self):
        return list(map(json.loads, (self._folder / "runs").read_text().splitlines()))

    def say(self, run, *lines):
        """Has that run log these, each a text and a level, after what it logs by itself."""
        with (self._folder / f"lines-{run}").open("a") as file:
            file.write("".join(json.dumps(line) + "\n" for line in lines))

    @staticmethod
    def link(run):
        return f"https://stand-in-run-{run}.trycloudflare.com"

"""The flags that a release has documented keep working, so that scripts do."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support.processes import PATIENCE, run
from tests.support.replays import GOLDEN

JOINING = "--name ada --rules league --password a --room-password b --fingerprint " + "0" * 32
LOCAL = "--host 127.0.0.1 --port 0"
NO_TERMINAL = "needs a terminal"

# Between them these use every released flag but those of `TRIED_ELSEWHERE`. Beside each is what it
# must print: where that is a failure, it is one that comes after the flags have been accepted.
COMMAND_LINES = {
    "tetris-client": {
        f"{{address}}/den {JOINING} --ready": NO_TERMINAL,
        "{address} --watch": NO_TERMINAL,
        "--serve {local}": NO_TERMINAL,  # with the server's flags, which its help does not list
        "{address} --format knockout --first-to 2 --player-key 7GQ2-XK4M-0ZTB-9RHC": NO_TERMINAL,
        "{address} --show-player-key": "-",
        "--solo dig --lines 5": NO_TERMINAL,
        "--solo daily": NO_TERMINAL,
        "--solo daily localhost --password x": NO_TERMINAL,
        "--solo practice --board v115@vhAAgH --queue TI --garbage 5 --no-gravity": NO_TERMINAL,
        "--bot 10": NO_TERMINAL,
        "--solo sprint --seed 7": NO_TERMINAL,
        "--replay {replay}": NO_TERMINAL,
        "--show-config --config {folder}/config.toml": "das_ms",
        "--import-settings {folder}/absent.ttc": "absent.ttc",
        "--undo-import --config {folder}/config.toml": "no import to undo",
        "--version": "protocol 1",
    },
    "tetris-bot": {
        f"{{address}}/den {JOINING} --level 3 --pps 2 --rounds 1 --wait-for 3 --team 1 --json": (
            "nothing was sent"
        ),
        "{address} --format knockout --first-to 2 --tbp {folder}/absent": "absent",
        "{address} --exit-with-stdin": "",
    },
    "tetris-server": {
        f"{LOCAL} --data-dir {{folder}}/data --password a --max-connections 9 --max-per-address 9 "
        "--max-rooms 9 --replay-megabytes 9 --metrics-port 0 --log-level error --exit-with-stdin": (
            "listening on 127.0.0.1:"
        ),
        f"{LOCAL} --cert {{folder}}/absent.pem --key {{folder}}/absent.key": "absent.pem",
        "--check --host 127.0.0.1 --port {port}": "",
        "--list-players --data-dir {data}": "",
        "--results --json --save {folder}/evening.html --data-dir {data}": '"matches"',
        "--standings den --json --data-dir {data}": "den",
        "--ban 192.0.2.7 --data-dir {data}": "",
        "--list-bans --data-dir {data}": "",
        "--unban 192.0.2.7 --data-dir {data}": "",
        "--release nobody --data-dir {data}": "nobody",
    },
    "tetris-replay verify": {"{replay}": "verified"},
    "tetris-replay info": {"{replay} --json": '"players"'},
    "tetris-replay review": {"{replay} --player bob --json": '"mistakes"'},
    "tetris-replay export": {
        "{replay} --format fumen --player bob --at 0:01": "v115@",
        "{replay} --format fumen --at 1 -o {folder}/a": "",
        "{replay} --format fumen --at 1 --output {folder}/b": "",
    },
}
# They need the page's files, a router or a tunnel: see tests/web and tests/reach.
TRIED_ELSEWHERE = {
    "tetris-server": "--web --web-files --web-cdn --fetch-web-files --max-bots --share --tunnel "
    "--public-url --trusted-proxy"
}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def released_flags(command):
    return flags_in(" ".join([*COMMAND_LINES[command], TRIED_ELSEWHERE.get(command, "")]))


@pytest.mark.parametrize("command", COMMAND_LINES)
def test_every_released_flag_is_still_listed_and_accepted(command, server, tmp_path):
    assert released_flags(command) <= flags_in(run(*command.split(), "-h").stdout)
    blanks = {"address": server.address, "port": server.port, "data": server.data_dir}
    blanks |= {"folder": tmp_path, "replay": GOLDEN / "modern.twr"}
    for line, expected in COMMAND_LINES[command].items():
        words = shlex.split(f"{command} {line}".replace("{local}", LOCAL))
        done = run(*(word.format_map(blanks) for word in words))
        printed = done.stdout + done.stderr
        assert done.returncode in ((0, 1) if expected else (0,)), printed
        assert expected in printed
        assert "Traceback" not in printed


@pytest.mark.parametrize(
    ("module", "command"),
    [
        ("twinwell_client", "tetris-client"),
        ("twinwell_client.bot", "tetris-bot"),
        ("twinwell_server", "tetris-server"),
    ],
)
def test_the_commands_run_as_modules(module, command):
    words = [sys.executable, "-m", module, "--help"]
    printed = subprocess.check_output(words, text=True, timeout=PATIENCE)
    assert released_flags(command) <= flags_in(printed)

"""Scripts and bots that were written against the release keep working."""

import json
import re
import shlex
from contextlib import ExitStack
from inspect import Parameter
from pathlib import Path

import pytest

from tests.release.versions import output_of
from tests.support import release
from tests.support.processes import PATIENCE
from tests.support.replays import GOLDEN

INSPECTOR = Path(__file__).with_name("inspector.py")
JOINING = "--name ada --rules league --password a --room-password b --fingerprint " + "0" * 32
LOCAL = "--host 127.0.0.1 --port 0"
NO_TERMINAL = "needs a terminal"

# Between them these use every released flag. Beside each is something that it must print: where
# that is a failure, it is one that comes after the flags have been accepted.
COMMAND_LINES = {
    "tetris-client": {
        f"{{address}}/den {JOINING} --ready": NO_TERMINAL,
        "{address} --watch": NO_TERMINAL,
        f"--serve {LOCAL}": NO_TERMINAL,
        "--bot 10": NO_TERMINAL,
        "--solo sprint --seed 7": NO_TERMINAL,
        "--replay {replay}": NO_TERMINAL,
        "--show-config --config {folder}/config.toml": "das_ms",
        "--version": "protocol 1",
    },
    "tetris-bot": {
        f"{{address}}/den {JOINING} --level 3 --pps 2 --rounds 1 --wait-for 3 --team 1 --json": (
            "nothing was sent"
        ),
        "{address} --tbp {folder}/absent": "absent",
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
        "--list --data {data}": "",
        "--release nobody --data-dir {data}": "nobody",
    },
    "tetris-replay verify": {"{replay}": "verified"},
    "tetris-replay info": {"{replay} --json": '"players"'},
    "tetris-replay export": {
        "{replay} --format fumen --player bob --at 0:01": "v115@",
        "{replay} --format fumen --at 1 -o {folder}/a": "",
        "{replay} --format fumen --at 1 --output {folder}/b": "",
    },
}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@pytest.mark.parametrize("command", COMMAND_LINES)
def test_every_released_flag_is_still_accepted(command, released, today, server, tmp_path):
    lines = COMMAND_LINES[command]
    listed = flags_in(released.output(*command.split(), "--help"))
    assert listed - flags_in(" ".join(lines)) == {"-h", "--help"}
    assert listed <= flags_in(today.output(*command.split(), "-h"))

    blanks = {"address": server.address, "port": server.port, "data": server.data_dir}
    blanks |= {"folder": tmp_path, "replay": GOLDEN / "modern.twr"}
    for line, expected in lines.items():
        words = [word.format_map(blanks) for word in shlex.split(f"{command} {line}")]
        with today.start(*words) as process:
            printed = "".join(process.communicate(timeout=PATIENCE))
        assert process.returncode in ((0, 1) if expected else (0,)), printed
        assert expected in printed
        assert "Traceback" not in printed


@pytest.mark.parametrize("module", ["twinwell_client", "twinwell_client.bot", "twinwell_server"])
def test_the_commands_still_run_as_modules(module, released, today):
    then, now = (version.output("python", "-m", module, "-h") for version in (released, today))
    assert set() < flags_in(then) <= flags_in(now)


def test_the_released_manuals_bot_wins_and_is_offered_all_that_it_was(
    released, today, server, tmp_path
):
    manual = (release.source_folder() / "docs" / "bots.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "flat.py").write_text(example)
    reports = tmp_path / "then.json", tmp_path / "now.json"
    flags = server.address, "--pps", 10, "--rounds", 1, "--wait-for", 3, "--json"
    bots = (
        today.start("python", tmp_path / "flat.py", *flags),
        released.start("python", INSPECTOR, reports[0], *flags),
        today.start("python", INSPECTOR, reports[1], *flags),
    )
    with ExitStack() as stack:
        running = [stack.enter_context(bot) for bot in bots]
        flat, inspector, _ = (json.loads(output_of(bot)) for bot in running)
    assert (flat["place"], flat["players"]) == (1, 3)
    assert flat["pieces"] > 0
    assert flat.keys() >= inspector.keys()

    then, now = (json.loads(report.read_text()) for report in reports)
    assert now["values"] == then["values"]  # everyone in a round gets the same first piece
    assert now["types"].items() >= then["types"].items()
    assert then["signatures"].keys() >= {"run", "View", "Placement", "view.after"}
    for name, old in then["signatures"].items():
        new = now["signatures"][name]
        assert new[: len(old)] == old, name
        assert repr(Parameter.empty) not in [added["default"] for added in new[len(old) :]], name

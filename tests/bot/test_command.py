"""The real `tetris-bot` against a real server, watched by a person who is a plain `Session`."""

import json
import re
import shlex
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from time import perf_counter as now

import psutil
import pytest
import trio

from tests.bot import mock_tbp
from tests.support.processes import PATIENCE, command, run
from tests.support.sockets import Guest
from twinwell_protocol import messages as m

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "bots.md"


@pytest.fixture
def start():
    """Starts a bot, which is gone by the end of the test."""
    started = []

    def start(*arguments, program=None):
        pipe = subprocess.PIPE
        words = [*(program or [command("tetris-bot")]), *map(str, arguments)]
        started.append(subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, text=True))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@asynccontextmanager
async def person_in_room(server):
    person = await Guest(server.port).seated()
    yield person.session
    person.session.quit()
    await until(lambda: person.done)


async def until(condition):
    with trio.fail_after(PATIENCE):
        while not (value := condition()):
            await trio.sleep(0.01)
    return value


async def ending(process):
    await until(lambda: process.poll() is not None)
    return process.returncode, process.stdout.read(), process.stderr.read()


def bots(person, *, ready=True):
    return [member for member in person.room.members if member.bot and member.ready == ready]


def has_cleared_a_line(live, seat):
    live.follow(now())
    return live.tracks[seat].stats.lines > 0


def tbp(fault, diary):
    return "--tbp", shlex.join(mock_tbp.command(fault, diary))


async def test_a_level_an_outside_bot_and_the_manuals_example_play_a_round(server, start, tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len(example.splitlines()) <= 22
    (tmp_path / "flat.py").write_text(example)
    flags = server.address, "--pps", 8, "--rounds", 1, "--wait-for", 4, "--json"
    async with person_in_room(server) as person:
        built_in = start(*flags, "--level", 7)
        outside = start(*flags, "--name", "Mock", *tbp("none", tmp_path / "diary"))
        own = start(*flags, program=[sys.executable, tmp_path / "flat.py"])
        await until(lambda: len(bots(person)) == 3)
        person.send(m.SetReady(True))
        live = await until(lambda: person.round)
        seats = {player.name: seat for seat, player in enumerate(live.header.players)}
        await until(lambda: all(has_cleared_a_line(live, seats[n]) for n in ("Bot 7", "Flat")))
        outside.send_signal(signal.SIGTERM)
        assert (await ending(outside))[::2] == (0, "")
        person.send(m.Kick(live.members[seats["Bot 7"]]))
        assert (await ending(built_in))[0] == 1
        person.request(m.Leave())
        status, output, errors = await ending(own)

    result = json.loads(output)
    assert (status, errors, result["place"], result["players"]) == (0, "", 1, 4)
    assert min(result["pieces"], result["lines"], result["seconds"]) > 0
    assert {"attack", "received"} <= set(result)
    assert result["void"], "a player was removed"
    pid, heard = mock_tbp.read_diary(tmp_path / "diary")
    assert "play" in heard
    assert heard[-1] == "quit"
    assert not psutil.pid_exists(pid)


async def test_a_round_that_is_called_off_has_no_result(server, start):
    async with person_in_room(server) as person:
        person.request(m.Configure(m.RoomOptions(tournament="knockout"), None))
        bot = start(server.address, "--rounds", 1, "--json")
        await until(lambda: person.room.options.tournament and bots(person))
        person.send(m.SetReady(True))
        first = await until(lambda: person.round)
        person.send(m.ReplayMatch(first.match))
        await until(lambda: first.result and bots(person))
        person.send(m.SetReady(True))
        await until(lambda: person.round is not first)
        person.request(m.Leave())
        status, output, _ = await ending(bot)
    assert (status, [json.loads(line)["round"] for line in output.splitlines()]) == (0, [1])


async def test_it_readies_after_a_rules_change_and_after_a_round(server, start):
    async with person_in_room(server) as person:
        bot = start(server.address, "--rounds", 2, "--rules", "retro")
        [member] = await until(lambda: bots(person))
        assert member.name == "Bot 5"
        person.request(m.Configure(m.RoomOptions(rules={"previews": 2}), None))
        await until(lambda: person.room.options.rules and bots(person))
        person.send(m.SetReady(True))
        live = await until(lambda: person.round)
        person.request(m.Leave())
        person.request(m.Join("main"))
        await until(lambda: person.room and not person.room.playing and bots(person))
        person.send(m.SetReady(True))
        await until(lambda: person.round not in (None, live))
        person.request(m.Leave())
        status, output, errors = await ending(bot)
    assert (status, errors) == (0, "--rules is ignored: the room already plays modern\n")
    assert re.findall(r"round (\d): place 1 of 2", output) == ["1", "2"]


async def test_each_way_of_ending_a_bot_takes_it_out_of_the_room(server, start):
    module = [sys.executable, "-m", "twinwell_client.bot"]
    async with person_in_room(server) as person:
        flags = server.address, "--wait-for", 9, "--name"
        interrupted = start(*flags, "interrupted", program=module)
        orphaned = start(*flags, "orphaned", "--exit-with-stdin")
        dismissed = start(*flags, "dismissed", "--exit-with-stdin")
        kicked = start(*flags, "kicked")
        await until(lambda: len(bots(person, ready=False)) == 4)
        interrupted.send_signal(signal.SIGINT)
        orphaned.stdin.close()
        for member in person.room.members:
            if member.name in ("dismissed", "kicked"):
                person.send(m.Kick(member.id))
        for process in (interrupted, orphaned, dismissed):
            assert await ending(process) == (0, "", "")
        status, _, errors = await ending(kicked)
        assert (status, errors.count("\n")) == (1, 1)
        await until(lambda: len(person.room.members) == 1)


async def test_a_brain_that_fails_forfeits_at_once_and_says_why(server, start, tmp_path):
    script = "from twinwell_client.bot import run; run(lambda view: 'left')"
    async with person_in_room(server) as person:
        junk = start(server.address, *tbp("junk", tmp_path / "diary"))
        wrong = start(server.address, program=[sys.executable, "-c", script])
        await until(lambda: len(bots(person)) == 2)
        person.send(m.SetReady(True))
        for process, cause in ((junk, "not a TBP message"), (wrong, "view.placements()")):
            status, _, errors = await ending(process)
            assert (status, errors.count("\n")) == (1, 1)
            assert cause in errors
        await until(lambda: len(person.room.members) == 1 and person.round.result)


async def test_it_enters_a_locked_room_only_with_the_password(server, start, monkeypatch):
    async with person_in_room(server) as person:
        person.request(m.Configure(m.RoomOptions(teams=True), "sesame"))
        await until(lambda: person.room.locked)
        status, _, errors = await ending(start(server.address))
        assert (status, "--room-password" in errors) == (1, True)
        monkeypatch.setenv("TWINWELL_ROOM_PASSWORD", "sesame")
        start(server.address, "--team", 2, "--fingerprint", server.fingerprint)
        [member] = await until(lambda: bots(person))
        assert member.team == 2


@pytest.mark.parametrize(
    "flags", [["--level", 11], ["--pps", "nan"], ["--pps", 0], ["--tbp", " "], ["--tbp", "'"]]
)
def test_bad_usage_is_one_line_that_names_the_flag(flags):
    done = run("tetris-bot", "127.0.0.1:1", *flags)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert flags[0] in done.stderr


def test_the_command_loads_without_asyncio_and_the_bot_without_a_terminal_library():
    script = (
        "import sys, twinwell_client.cli.bot; assert 'asyncio' not in sys.modules;"
        "import twinwell_client.cli.bot_process; assert 'prompt_toolkit' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

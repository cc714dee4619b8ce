"""Released clients and bots in today's tournaments, and today's on a released server."""

import json
from contextlib import ExitStack

from tests.release.versions import drop_until, output_of
from tests.support.processes import wait_until
from tests.support.terminal import ENTER

LOSES_FAST = "--level", 1, "--pps", 20


def standings(today, folder):
    with today.start("tetris-server", "--data-dir", folder, "--standings=den", "--json") as process:
        output, _ = process.communicate()
    return json.loads(output or '{"standings": []}')


def test_released_bots_finish_a_knockout_though_the_server_is_killed(today, released, tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(today.server(tmp_path))
        flags = f"{server.address}/den", "--name=bot", "--wait-for=4", *LOSES_FAST
        stack.enter_context(today.start("tetris-bot", *flags, "--format=knockout", "--first-to=1"))
        wait_until(lambda: "joined room" in server.log, "the room to be made")
        bots = [stack.enter_context(released.start("tetris-bot", *flags)) for _ in range(3)]
        assert bots[0].stdout.readline().startswith("round 1: place")
        server.process.kill()
        server.process.wait()
        assert sum(row["wins"] for row in standings(today, tmp_path)["standings"]) >= 1
        server = stack.enter_context(today.server(tmp_path, server.port))
        wait_until(
            lambda: server.log.count(" won by ") and standings(today, tmp_path)["finished"],
            seconds=90,
        )
    rows = standings(today, tmp_path)["standings"]
    assert [(row["place"], row["wins"]) for row in rows] == [(1, 2), (2, 1), (3, 0), (4, 0)]
    assert {row["name"] for row in rows} == {"bot", "bot-2", "bot-3", "bot-4"}


def test_a_released_client_readies_for_each_round_and_is_told_the_podium(today, released, tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(today.server(tmp_path))
        address = f"{server.address}/den"
        flags = "--name=bot", "--pps=1", "--format=double-knockout"
        stack.enter_context(today.start("tetris-bot", address, *flags))
        wait_until(lambda: "joined room" in server.log, "the room to be made")
        ada = stack.enter_context(released.client(address, "--name=ada", "--ready"))
        for number in (1, 2):
            wait_until(lambda number=number: ada.text and f"round {number} started" in server.log)
            ada.wait_for("NEXT")
            drop_until(ada, "YOU LOSE")
            ada.wait_for("Saved", "Enter")
            if number == 1:
                ada.send(ENTER)
        ada.wait_for("1st bot, 2nd ada")
    text = today.output("tetris-server", "--data-dir", tmp_path, "--standings", "DEN")
    assert text.splitlines()[:3] == [
        "den: double-knockout, final standings",
        " 1. bot  matches 2-0, rounds 2-0, bot",
        " 2. ada  matches 0-2, rounds 0-2",
    ]


def test_a_released_server_has_no_tournaments_and_todays_bot_says_so(today, released, tmp_path):
    with released.server(tmp_path) as server:
        flags = server.address, "--rounds=1", *LOSES_FAST
        with today.start("tetris-bot", *flags, "--format=knockout") as first:
            assert first.stderr.readline() == "--format is ignored: the room already plays open\n"
            with today.start("tetris-bot", *flags) as second:
                assert output_of(second).startswith("round 1: place")

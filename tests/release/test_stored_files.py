"""What the released commands stored in an evening opens whole today."""

import re
import shutil
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.release.versions import choose, drop_until, leave, move_to
from tests.support.terminal import ENTER, ESCAPE, RIGHT


class Evening(NamedTuple):
    home: Path  # which holds the server's data folder too
    port: int
    fingerprint: str
    best: str


def change_settings(released):
    with released.client() as client:
        choose(client, "Settings")
        choose(client, "Name")
        client.wait_for("What others see")
        client.send("\x15Zoë", ENTER)  # Ctrl-U clears the login name
        client.wait_for("What others see", gone=True)
        for label, value in (("Delay (DAS)", "175"), ("Ghost", "off"), ("Volume", "60")):
            move_to(client, label)
            client.send(RIGHT)
            client.wait_for(f"◄ {value} ►")
        choose(client, "Move left")
        client.send("m")
        client.wait_for("◄ M ►")
        leave(client)


def show_marathon(client):
    choose(client, "Solo")
    client.wait_for("Host a game", gone=True)  # the home screen names marathon too
    move_to(client, "marathon")


def set_a_best(released):
    with released.client("--solo", "marathon") as client:
        drop_until(client, "GAME OVER")
        leave(client)
    with released.client() as client:
        show_marathon(client)
        return re.search(r"Your best: [\d,]+ points", client.text)[0]


def beat_bob(zoes_version, bobs_version, server, score):
    address = f"{server.address}/den"
    with (
        zoes_version.client(address, "--ready") as zoe,
        bobs_version.client(address, "--ready", "--name=bob") as bob,
    ):
        bob.wait_for("NEXT")
        drop_until(bob, "YOU LOSE")
        zoe.wait_for("YOU WIN", "Saved", f"you lead {score}-0")
        bob.wait_for("Saved", f"you trail 0-{score}")
        leave(zoe)
        leave(bob)


@pytest.fixture(scope="module")
def kept():
    return {}


@pytest.fixture
def evening(released, home, kept, tmp_path_factory):
    """Played once, and copied into each test's home folder."""
    if not kept:
        change_settings(released)
        best = set_a_best(released)
        with released.server(home / "server") as server:
            beat_bob(released, released, server, score=1)
        copy = shutil.copytree(home, tmp_path_factory.mktemp("evening"), dirs_exist_ok=True)
        kept["evening"] = Evening(copy, server.port, server.fingerprint, best)
    shutil.copytree(kept["evening"].home, home, dirs_exist_ok=True)
    return kept["evening"]._replace(home=home)


def part_of(whole, like):
    """`whole`, without the fields that it has gained since `like`."""
    if isinstance(like, dict):
        return {key: part_of(whole[key], value) for key, value in like.items()}
    if isinstance(like, list):
        return [part_of(*pair) for pair in zip(whole, like, strict=True)]
    return whole


def test_every_setting_keeps_its_value(evening, released, today):
    then, now = (
        tomllib.loads(version.output("tetris-client", "--show-config"))
        for version in (released, today)
    )
    assert part_of(now, then) == then
    assert (now["name"], now["handling"]["das_ms"], now["keys"]["left"]) == ("Zoë", 175, ["m"])
    assert (now["display"]["ghost"], now["sound"]["volume"]) == (False, 60)


def test_a_best_still_stands(evening, today):
    with today.client() as client:
        show_marathon(client)
        client.wait_for(evening.best)


def test_replays_verify_with_the_same_figures(evening, released, today):
    modes = set()
    for path in evening.home.rglob("*.twr"):
        then = released.replay_info(path)
        assert part_of(today.replay_info(path), then) == then
        modes.add(then["mode"])
    assert modes == {"versus", "marathon"}


def test_a_players_own_replays_are_listed_and_play(evening, today):
    with today.client() as client:
        choose(client, "Replays")
        client.wait_for("marathon", "Zoë, bob")
        choose(client, "Zoë, bob")
        client.wait_for("NEXT", "Zoë", "bob")


def test_a_pin_still_refuses_another_certificate(evening, today, tmp_path):
    with today.server(tmp_path, evening.port) as other, today.client(other.address) as client:
        status, complaint = client.finish()
    assert status == 1
    assert evening.fingerprint in complaint
    assert other.fingerprint in complaint


def test_a_recent_server_knows_the_player_with_their_record_and_rounds(evening, today, tmp_path):
    with today.server(evening.home / "server", evening.port) as server:
        assert server.fingerprint == evening.fingerprint
        with today.client(server.address, "--name=Zoë", HOME=str(tmp_path)) as stranger:
            stranger.wait_for("Zoë-2")
            leave(stranger)
        with today.client() as zoe:
            choose(zoe, "Join a game")
            choose(zoe, f"{server.address}/den")
            zoe.wait_for("Room den", "Esc lobby")
            assert "Zoë-2" not in zoe.text
            zoe.send(ESCAPE)
            zoe.wait_for("Lobby", "1605", "1395", "you lead 1-0")
            zoe.send("r")
            choose(zoe, "Zoë, bob")
            zoe.wait_for("NEXT", "Zoë", "bob")


def test_todays_client_beats_a_released_one_and_their_ratings_go_on(evening, released, today):
    data = evening.home / "server"
    with today.server(data) as server:
        beat_bob(today, released, server, score=2)
    listed = today.output("tetris-server", "--data-dir", data, "--list-players")
    rows = [line.split()[:4] for line in listed.splitlines()[1:]]
    assert rows == [["Zoë", "1686", "2", "2"], ["bob", "1314", "2", "0"]]

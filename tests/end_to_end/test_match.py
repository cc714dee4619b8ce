"""The real server and real clients on ptys."""

import re

import psutil

from tests.support.processes import PATIENCE, Server, run
from tests.support.terminal import CTRL_C, DOWN, ENTER, LEFT, RIGHT, Terminal
from tests.support.typist import PLAIN, Typist, header_of_round, top_out, wait_for_play, wells_on
from twinwell_engine import Attacked


def client(server, name, *flags, **options):
    return Terminal(server.address, "--name", name, *flags, env=PLAIN, **options)


def garbage_rows(well):
    return sum(row.count("G") == 9 for row in well)


def test_two_friends_trade_garbage_finish_a_round_and_play_again(server, home):
    with client(server, "ada") as ada, client(server, "bob") as bob:
        for each in (ada, bob):
            each.wait_for("ada", "bob", "Press Enter")
            assert "NEXT" not in each.text
            each.send(ENTER)
        for each in (ada, bob):
            wait_for_play(each, 1)

        typist = Typist(ada, header_of_round(server).tracks()[0].well, others=1)
        sent = 0
        for _ in range(200):
            sent += sum(e.lines for e in typist.place() if isinstance(e, Attacked))
            if sent >= 2:
                break
        # Garbage may enter a third of a second after the meter shows it.
        bob.wait_for("▌")
        clock = re.search(r"\d:\d\d", bob.text)[0]
        for _ in range(2):
            bob.wait_until(lambda before=clock: before not in bob.text)
            clock = re.search(r"\d:\d\d", bob.text)[0]
        bob.send(" ")
        bob.wait_until(lambda: garbage_rows(wells_on(bob, 1)[0]) == min(sent, 8))
        ada.wait_until(lambda: wells_on(ada, 1)[1][:10] == wells_on(bob, 1)[0][:10])

        top_out(bob, "YOU LOSE")
        ada.wait_for("YOU WIN", "play again", "rating 1500 → 1605", "you lead 1-0")
        bob.wait_for("YOU LOSE", "play again", "you trail 0-1")
        ada.send(ENTER)
        bob.send(ENTER)
        ada.wait_for("NEXT", "★1")
        bob.wait_for("NEXT", "★1")

        bob.send(CTRL_C)
        assert bob.finish() == (0, "")
        ada.wait_for("YOU WIN", "bob quit")

    kept = [*(server.data_dir / "replays").glob("*.twr"), *home.rglob("*.twr")]
    assert len(kept) >= 2
    assert [run("tetris-replay", "verify", path).returncode for path in kept] == [0] * len(kept)


def test_two_clients_of_one_user_get_in_under_distinct_names(server):
    user = {"LOGNAME": "sam"}
    with Terminal(server.address, env=user) as first:
        first.wait_for("sam")
        with Terminal(f"  LOCALHOST:{server.port}/ ", env=user) as second:
            second.wait_for("sam is already here, so you are sam-2")
            first.wait_for("sam-2 joined")


def test_a_killed_client_gets_its_well_back_after_a_pause(server):
    with client(server, "bob", "--ready") as bob:
        with client(server, "ada", "--ready") as ada:
            wait_for_play(ada, 1)
            ada.send(LEFT * 3, " ", RIGHT * 3, " ")
            bob.wait_until(lambda: len("".join(wells_on(bob, 1)[1][:4]).replace(".", "")) == 8)
            stack = wells_on(ada, 1)[0][:4]
        bob.wait_for("PAUSED", "waiting for ada")
        with client(server, "ada") as ada:
            ada.wait_until(lambda: wells_on(ada, 1)[0][:4] == stack)
            bob.wait_for("PAUSED", gone=True)
            assert "ada-2" not in bob.text


def test_a_host_is_warned_before_quitting_and_friends_are_told_why():
    with Terminal("--serve", "--host", "127.0.0.1", "--port", "0") as host:
        host.wait_for("Friends type: tetris-client 127.0.0.1:")
        address = re.search(r"127\.0\.0\.1:\d+", host.text)[0]
        with Terminal(f"{address}/elsewhere", "--name", "bob") as friend:
            friend.wait_for("Room elsewhere")
            host.wait_for("2 people")
            host.send(CTRL_C)
            host.wait_for("1 friend is on your server")
            host.send(ENTER)
            assert host.finish() == (0, "")
            assert friend.finish() == (
                1,
                "tetris-client: the host quit, and their server closed with them",
            )


def test_a_bot_game_needs_no_set_up_and_leaves_nothing_behind(home):
    # A server that heeded this would not start.
    with Terminal("--bot", "2", env={**PLAIN, "TWINWELL_WEBHOOK": "no URL"}) as game:
        wait_for_play(game, 1)
        game.wait_until(lambda: wells_on(game, 1)[1][0] != "." * 10, "the bot's first piece")
        children = psutil.Process(game.process.pid).children(recursive=True)
        assert len(children) == 2
        game.send(CTRL_C)
        assert game.finish() == (0, "")
    assert not [child for child in children if child.is_running()]
    assert not list(home.rglob("pins.json"))


def test_the_host_adds_and_removes_bots_and_they_end_when_the_host_goes(server):
    # Nothing in the room's name may be taken for a flag, a link or the end of a sentence.
    with Terminal(f'"{server.address}/a --level 9 #b=%41."', "--name=ada", env=PLAIN) as ada:
        ada.wait_for("B add bot")
        ada.send("b", ENTER)
        ada.wait_for("Bot 3 joined")
        [removed] = psutil.Process(server.process.pid).children()
        ada.send("b", RIGHT, ENTER)
        ada.wait_for("Bot 4 joined")
        ada.send(DOWN, "p", DOWN * 2, ENTER)
        ada.wait_for("Bot 3 was removed")
        ada.wait_until(lambda: not removed.is_running())
        assert "Bot 4 joined room a --level 9 #b=%41.\n" in server.log
        ada.send(CTRL_C)
        ada.wait_until(lambda: not psutil.Process(server.process.pid).children())


def test_a_server_that_is_restarted_in_a_tournament_brings_back_the_bots_that_it_runs(tmp_path):
    def playing(server):
        return set(re.findall(r"started in room cup: (.*)", server.log))

    flags = "--name=ada", "--format=knockout", "--first-to=9"
    with Server(tmp_path) as first, Terminal(f"{first.address}/cup", *flags, env=PLAIN) as ada:
        for name in ("Bot 3", "Bot 3-2", "Bot 3-3"):
            ada.wait_for("B add bot")
            ada.send("b", ENTER)
            ada.wait_for(f"{name} joined")
        ada.send(ENTER)
        ada.wait_until(lambda: len(playing(first)) == 2)
        ada.wait_until(lambda: "matches 0-0" in first.operate("--standings=cup").stdout, "a save")
        bots = psutil.Process(first.process.pid).children()
        first.process.kill()
        assert not psutil.wait_procs(bots, PATIENCE)[1]
        with Server(tmp_path, port=first.port) as second:
            ada.wait_for("is up. Press Enter")
            ada.send(ENTER)
            ada.wait_until(lambda: playing(second) == playing(first))
            assert len(psutil.Process(second.process.pid).children()) == len(bots) == 3


def test_clients_wait_for_a_server_that_restarts_and_find_their_room_again(tmp_path):
    with Server(tmp_path) as first, Terminal(f"{first.address}/den", "--rules", "retro") as ada:
        ada.wait_for("Room den", "retro")
        first.process.terminate()
        ada.wait_for("the server is shutting down", "Reconnecting")
        first.process.wait()
        with Server(tmp_path, port=first.port) as second:
            ada.wait_until(lambda: "is back" in second.log)
            ada.wait_for("Room den", "retro")

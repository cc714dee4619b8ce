"""Being the same player on another computer."""

import re

import pytest

from tests.support.machine import FINGERPRINT
from tests.support.probes import HELLO, Probe
from tests.support.rooms import heard, world_in
from tests.support.stand_ins import choose
from tests.support.terminal import CTRL_C, DOWN, ENTER, ESCAPE
from tests.support.typist import top_out, wait_for_play
from tests.support.whole_client import WholeClient
from twinwell_client.address import Address
from twinwell_client.hosting.launcher import Hosted
from twinwell_protocol import messages as m
from twinwell_protocol import player_key

KEY = re.compile(r"(\w{4}-){3}\w{4}")


def computer(world, folder, name, *flags):
    client = WholeClient(world, folder, "server", "--name", name, *flags, size=(120, 30))
    client.wait(0.5)
    return client


def name_on(world, folder, name, *flags):
    client = computer(world, folder, name, *flags)
    given = client.session.name
    client.send(CTRL_C)
    client.wait(1)
    return given


@pytest.fixture
def key(world, tmp_path):
    """Ann's, who has a record and is not here now."""
    ann, bob = (computer(world, tmp_path / name, name, "--ready") for name in ("Ann", "bob"))
    wait_for_play(bob, 1)
    top_out(bob, "YOU LOSE")
    ann.wait_for("Saved")
    ann.send(ESCAPE, "k", ENTER)
    shown = ann.wait_until(lambda: KEY.search(ann.text))[0]
    ann.send(ENTER)
    assert ann.window.clipboard == shown
    for each in (ann, bob):
        each.send(CTRL_C)
    ann.wait(1)
    return shown


def test_someone_whose_name_is_held_is_offered_their_key_and_gets_it_back(world, tmp_path, key):
    laptop = computer(world, tmp_path / "laptop", "Ann")
    laptop.wait_for("Ann-2", "Is this you?")
    laptop.send("k", "0000-0000-0000-0000", ENTER)
    laptop.wait_for("not the key of any player")
    laptop.send("k", ENTER, key.lower().replace("-", " "), ENTER)
    laptop.wait_until(lambda: laptop.session.name == "Ann" and laptop.session.online)
    laptop.wait_for("You are now Ann")
    laptop.send("k", ENTER)
    laptop.wait_for(key)


def test_both_computers_are_the_player_under_their_own_names_and_after_a_restart(
    world, tmp_path, key
):
    assert name_on(world, tmp_path / "work", "asmith", "--player-key", key) == "Ann"
    world.history.close()
    with world_in(tmp_path / "server") as again:
        assert name_on(again, tmp_path / "work", "asmith") == "Ann"
        assert name_on(again, tmp_path / "Ann", "Ann") == "Ann"
        assert name_on(again, tmp_path / "work", "other") == "other"
    stored = b"".join(path.read_bytes() for path in (tmp_path / "server").glob("history*"))
    assert key.encode() not in stored


@pytest.mark.parametrize(("keeps", "loses"), [("Ann", "laptop"), ("laptop", "Ann")])
def test_replacing_the_key_signs_the_other_devices_out(world, tmp_path, key, keeps, loses):
    name_on(world, tmp_path / "laptop", "Ann", "--player-key", key)
    keeper, loser = (computer(world, tmp_path / each, "Ann") for each in (keeps, loses))
    keeper.send("k", DOWN * 2, ENTER, ENTER)
    new = keeper.wait_until(lambda: KEY.search(keeper.text))[0]
    assert "replaced on another device" in str(keeper.wait_until(lambda: loser.ended)[0])
    keeper.send(CTRL_C)
    assert name_on(world, tmp_path / loses, "Ann") == "Ann-2"
    stale = computer(world, tmp_path / loses, "Ann", "--player-key", key)
    assert "not the key" in str(stale.ended[0])
    assert name_on(world, tmp_path / keeps, "Ann") == "Ann"
    assert name_on(world, tmp_path / loses, "Ann", "--player-key", new) == "Ann"


def test_guesses_are_limited_like_passwords(world, key):
    def answer(guess):
        probe = Probe(world, HELLO, m.Login("eve", b"secret", player_key=guess))
        return getattr(probe.last(m.Goodbye), "code", "in")

    assert {answer(f"{number:016}") for number in range(30)} == {"player_key", "guesses"}
    assert answer(key) == "guesses"
    world.run(10)
    assert answer(key) == "in"


def test_a_key_is_read_through_case_spaces_and_letters_that_look_like_digits():
    assert player_key.parse(" 7gq2 xk4m oztb 9rhl ") == "7GQ2-XK4M-0ZTB-9RH1"
    with pytest.raises(ValueError, match="16 letters and digits"):
        player_key.parse("7GQ2-XK4M")


def test_a_key_on_the_command_line_counts_though_a_seat_was_left_behind(world, tmp_path, key):
    laptop = computer(world, tmp_path / "laptop", "Ann")
    assert laptop.session.name == "Ann-2"
    laptop.shell.end(on_purpose=False)  # its window is closed
    laptop.wait(1)
    assert name_on(world, tmp_path / "laptop", "Ann", "--player-key", key) == "Ann"


def beat(winner, loser):
    for each in (winner, loser):
        each.session.send(m.SetReady(True))
    wait_for_play(loser, 1)
    top_out(loser, "YOU LOSE")
    return winner.wait_until(lambda: winner.session.round.saved)


@pytest.mark.parametrize("restart", [False, True])
def test_two_devices_that_are_on_at_once_keep_one_record(world, tmp_path, key, restart):
    desk = computer(world, tmp_path / "Ann", "Ann")
    laptop = computer(world, tmp_path / "laptop", "asmith", "--player-key", key)
    assert heard(laptop)[0].endswith("you are Ann-2; rounds count for Ann")
    assert not beat(desk, laptop).ratings
    if restart:
        world.restart()
        world.run(5)
    desk.session.request(m.Leave())
    assert beat(laptop, computer(world, tmp_path / "bob", "bob")).ratings
    desk.send("l")
    desk.wait_for("3/3")
    assert "Ann-2" not in desk.text


def test_a_key_that_is_entered_with_no_link_is_kept_in_its_prompt(world, tmp_path, key):
    laptop = computer(world, tmp_path / "laptop", "Ann")
    laptop.send("n")
    laptop.cut(10)
    laptop.wait_for("Reconnecting")
    laptop.send("k", ENTER, key, ENTER)
    laptop.wait_for("try again once it is back")
    laptop.wait_for("Reconnecting", gone=True)
    laptop.send(ENTER)
    laptop.wait_for("You are now Ann")


def test_a_new_device_is_asked_and_one_key_on_the_old_one_approves_it(world, tmp_path, key):
    phone = computer(world, tmp_path / "phone", "Ann")
    phone.wait_for("Is this you?")
    phone.send("y")
    code = phone.wait_until(lambda: re.search(r"Code (\d{4})", phone.text))[1]
    beat(phone, computer(world, tmp_path / "bob", "bob"))
    desk = computer(world, tmp_path / "Ann", "Ann")
    desk.wait_for("Is this Ann?", code)
    desk.wait(1)
    desk.send(ENTER)
    desk.wait(1)
    assert phone.session.held_name == "Ann"
    desk.send("y")
    phone.wait_for("Approved: you are Ann")
    desk.wait_for("Is this Ann?", gone=True)
    desk.send("l")
    desk.wait_for("2/2")
    assert "Ann-2" not in desk.text


def test_a_player_who_comes_back_on_a_new_device_is_not_taken_for_a_beginner(world, tmp_path, key):
    phone = computer(world, tmp_path / "phone", "Ann")
    phone.wait_for("Is this you?", "New to this?")
    phone.send("y")
    phone.wait_for("Code ")
    assert "New to this?" not in phone.text


def test_the_client_that_hosts_is_asked_too_and_can_answer_later(world, tmp_path, key):
    host = WholeClient(world, tmp_path / "host", "--serve", "--name", "host")
    hosted = Hosted(Address("server"), FINGERPRINT)
    host.launcher.servers[0].ready(hosted._replace(operators_key=world.hub.operators_key))
    host.wait_for("Room main")
    phone = computer(world, tmp_path / "phone", "Ann")
    phone.send(ENTER)
    host.wait_for("Is this Ann?")
    host.send(ESCAPE, "k")
    choose(host, "Is this Ann?")
    host.wait(1)
    host.send("y")
    phone.wait_until(lambda: phone.session.name == "Ann")


def test_a_personal_link_needs_nobodys_help_even_once_its_address_is_dead(world, tmp_path, key):
    desk = computer(world, tmp_path / "Ann", "Ann")
    desk.send("k")
    choose(desk, "Copy my personal link")
    desk.wait_for("Your personal link")
    link = desk.window.clipboard
    desk.send(CTRL_C)
    phone = computer(world, tmp_path / "phone", "Ann")
    beat(phone, computer(world, tmp_path / "bob", "bob"))
    phone.wait_for("Is this you?")
    phone.send("k", link.replace("server", "last-week.example"), ENTER)
    phone.wait_until(lambda: phone.session.name == "Ann" and phone.session.room)
    assert phone.session.me.wins == 2
    phone.send(CTRL_C)
    laptop = WholeClient(world, tmp_path / "laptop", link)
    laptop.wait_for("★ Ann ")
    laptop.send("l")
    laptop.wait_for("2/2")

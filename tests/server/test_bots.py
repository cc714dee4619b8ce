"""Bots that the server starts for a room's host."""

import pytest

from tests.support.bots import Starter
from twinwell_protocol import messages as m
from twinwell_server.limits import AWAY_SECONDS, BOTS_PER_ROOM
from twinwell_server.logic.ports import BotOrder


@pytest.fixture
def starter(world):
    world.start_server(bots=(made := Starter(most=BOTS_PER_ROOM + 1)))
    return made


def test_a_server_with_no_starter_offers_no_bots_and_says_so(world):
    host = world.client("ann")
    host.send(m.AddBot(3))
    assert m.BOTS not in host.session.features
    assert host.refusal.reason == "this server starts no bots"


def test_a_bot_is_sent_to_the_hosts_room_with_a_pass_for_its_password(world, starter):
    host = world.client("ann", "attic")
    host.send(m.Configure(m.RoomOptions(), "sesame"))
    host.send(m.AddBot(7, 2))
    assert m.BOTS in host.session.features
    [order] = starter.running
    assert order == BotOrder("attic", order.password, 7, 2)
    bot = world.client("Bot 7", None, bot=True)
    bot.session.request(m.Join("attic", order.password))
    world.run(0.1)
    assert (bot.session.room.name, bot.session.room.locked) == ("attic", True)


def test_a_room_and_the_server_each_have_a_cap_and_an_ended_bot_frees_its_place(world, starter):
    ann, bob = world.client("ann", "attic"), world.client("bob", "cellar")
    for host in [ann] * (BOTS_PER_ROOM + 1) + [bob] * 2:
        host.send(m.AddBot(1))
    assert ann.refusal.reason == "the server starts 4 bots for a room"
    assert bob.refusal.reason == "the server is running its limit of 5 bots"
    starter.started[0].ended = True
    bob.send(m.AddBot(1))
    assert [order.room for order in starter.running] == ["attic"] * 3 + ["cellar"] * 2


def test_a_bot_outlasts_a_dropped_link_but_not_whoever_asked_for_it(world, starter):
    host, _ = world.client("ann"), world.client("bob")
    host.send(m.AddBot(1))
    host.cut(AWAY_SECONDS / 3)
    world.run(AWAY_SECONDS)
    assert len(starter.running) == 1
    host.session.request(m.Leave())
    world.run(1)
    assert starter.running == []


def test_whoever_asked_for_a_bot_hears_why_it_failed(world, starter):
    host = world.client("ann")
    host.send(m.AddBot(1))
    starter.started[0].ended, starter.started[0].failure = True, "out of memory"
    world.run(1)
    assert host.refusal.reason == "the bot stopped: out of memory"

"""Gathering players in a virtual world, and playing rounds to a chosen end."""

from contextlib import contextmanager

from tests.support.players import Player
from tests.support.simulation import World, start_round
from twinwell_engine import Action
from twinwell_protocol import messages as m


@contextmanager
def world_in(folder, **options):
    world = World(folder, **options)
    try:
        yield world
    finally:
        world.history.close()


def gather(world, names, **options):
    """The first is host."""
    clients = [world.client(name, options=m.RoomOptions(**options)) for name in names.split()]
    world.run(0.2)
    return clients


def refusal(client, request):
    """The code with which the server refuses a request, or None."""
    client.refusal = None
    client.send(request)
    return getattr(client.refusal, "code", None)


def seen(client, field):
    """One field of every member, as this client sees the room."""
    return {view.name: getattr(view, field) for view in client.session.room.members}


def heard(client):
    return [line.text for line in client.session.chat]


def top_out(*clients):
    """All on the same frame."""
    world = clients[0].world
    for _ in range(100):
        for client in clients:
            client.act(*[Action.HARD_DROP] * 20)
        world.run(0.05)
        if not any(client.round.playing for client in clients):
            return
    raise AssertionError("they are still playing")


def play_round(winner, *losers):
    """The losers top out in their order. Returns once the round is saved."""
    start_round(winner.world, [winner, *losers])
    for loser in losers:
        top_out(loser)
    winner.world.run_until(lambda: winner.round.saved)
    return winner.round.result


def play_well(clients, until):
    """A bot plays each client's well, at ten pieces a second."""
    player = Player()
    for _ in range(600):
        if until():
            return
        clients[0].world.run(0.1)
        for client in clients:
            player.place(client.round, client.now)
    raise AssertionError("still not true after a virtual minute")

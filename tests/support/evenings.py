"""Tournaments in a virtual world."""

from tests.support.rooms import top_out
from twinwell_protocol import messages as m
from twinwell_protocol.standings import ranked


def arrive(world, names, room="den", **options):
    """The first owns the room."""
    options = m.RoomOptions(**options)
    clients = [world.client(name, room, options=options) for name in names.split()]
    world.run(0.5)
    return clients


def open_tournament(world, format, count, **options):
    """Returns the host, who only watches, and the entrants by seed. Their first rounds are on."""
    options = m.RoomOptions(tournament=format, **options)
    host = world.client("host", "den", options=options)
    host.send(m.SetWatching(True))
    clients = {f"p{number}": world.client(f"p{number}", "den") for number in range(count)}
    ready(*clients.values())
    world.run_until(lambda: host.session.tournament)
    world.run(0.5)
    return host, [clients[entrant.name] for entrant in host.session.tournament.entrants]


def ready(*clients):
    for client in clients:
        client.send(m.SetReady(True))


def ask(client, request):
    """The code of the refusal, if any, once everyone has heard the outcome."""
    client.refusal = None
    client.session.request(request)
    client.world.run(0.5)
    return getattr(client.refusal, "code", None)


def in_play(client):
    return bool(client.round and client.round.playing)


def beat(winner, *losers):
    """One round, which is readied for unless it is on already."""
    world, players = winner.world, (winner, *losers)
    ready(*(client for client in players if not in_play(client)))
    world.run_until(lambda: all(in_play(c) and not c.round.standing_still(c.now) for c in players))
    for loser in losers:
        top_out(loser)
    world.run_until(lambda: winner.round.saved)
    world.run(0.3)
    return winner.round.result


def matches(client):
    """Those that are not byes, as (players, score, state)."""
    played = (each for each in client.session.tournament.matches if each.verdict != "bye")
    return [(each.players, each.score, each.state) for each in played]


def podium(client):
    return [entrant.name for entrant in ranked(client.session.tournament)]


def names(*clients):
    return [client.session.name for client in clients]

"""Short ways to set up and end a round in the simulation."""

from tests.support.simulation import start_round
from twinwell_engine import Action
from twinwell_protocol import messages as m

# Idle players last for minutes under these rules.
CALM = {"gravity": "steady", "lock_frames": 120}


def seated(world, count=2, *, delay=0.02, **options):
    """Players in a round that has just begun."""
    options = m.RoomOptions(**{"rules": CALM, **options})
    clients = [world.client(f"p{seat}", options=options, delay=delay) for seat in range(count)]
    start_round(world, clients)
    return clients


def top_out(client, frame=None):
    """All within one frame: by default the present one."""
    time = client.now if frame is None else client.round.time_of(frame)
    for _ in range(20):
        client.round.act(Action.HARD_DROP, time)
    assert client.well.ended


def places(client):
    return [placing.place for placing in client.round.result.placings]


def referee_of(world, client):
    standing = world.hub.lobby.rooms["main"].roster.present[client.session.id]
    return standing.round._referees[client.round.seat]


def running(*clients):
    return not any(client.round.standing_still(client.now) for client in clients)

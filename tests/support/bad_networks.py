"""One round between honest players on a dreadful network, with every promise checked."""

from collections import Counter
from random import Random

from tests.support.players import Player
from tests.support.simulation import World, start_round
from twinwell_protocol import messages as m
from twinwell_protocol.replay import verify

MOST_DELAY = 0.4  # seconds, each way
MOST_JITTER = 0.1
LONGEST_OUTAGE = 10.0
_TROUBLES = ("stall", "stall_up", "stall_down", "cut", "freeze", "server_stall")
_RULES = {"margin_seconds": 1}  # heavier attacks, so that more garbage is in flight


def assert_agreement(world, clients, room="main"):
    """The finished round is the same, byte for byte, on the server and on every client."""
    played = world.hub.lobby.rooms[room].round
    truth = played.replay(played.placings)
    verify(truth)
    checksums = [track.well.checksum() for track in played._tracks]
    for client in clients:
        live = client.round
        assert live.replay(live.result).streams == truth.streams
        assert live.result.placings == truth.placings
        live.follow(client.now)
        assert not live.fault
        for seat, track in enumerate(live.tracks):
            # A player's own well may have run on past the moment that decided the round.
            assert seat == live.seat or track.well.checksum() == checksums[seat]


def play_a_bad_round(folder, seed):
    """Returns counts of what happened. Fails an assertion if a promise is broken."""
    random, world, counts = Random(seed), World(folder, seed), Counter(rounds=1)
    options = m.RoomOptions(rules=_RULES, pause=random.random() < 0.8)
    clients = [
        world.client(
            f"p{number}",
            options=options,
            delay=random.uniform(0, MOST_DELAY),
            jitter=random.uniform(0, MOST_JITTER),
        )
        for number in range(random.choice((2, 2, 2, 2, 3, 5)))
    ]
    spectator = world.client("spectator", watch=True, delay=random.uniform(0, MOST_DELAY))
    everyone = [*clients, spectator]
    world.run_until(lambda: all(client.session.room for client in everyone))
    start_round(world, clients)
    players = [Player().play_virtually(client, random.uniform(1, 3)) for client in clients]
    watch = _watcher(world, clients, counts)
    # Three outages stay within a player's allowance, and each is over before the next begins.
    for _ in range(3):
        watch(random.uniform(0.5, 3))
        trouble, seconds = random.choice(_TROUBLES), random.uniform(0, LONGEST_OUTAGE)
        counts[trouble] += 1
        for victim in random.sample(everyone, random.choice((1, 1, 2))):
            _inflict(trouble, victim, seconds)
        watch(seconds + 5)
    for player in players:
        player.gives_up_at = 0
    deadline = world.now + 120
    while not all(client.round.result for client in everyone):
        assert world.now < deadline, "the round never ended"
        watch(0.5)
    assert_agreement(world, everyone)
    assert not any(client.goodbye for client in everyone)
    assert not any(out.forfeit for out in spectator.round.outs.values())
    counts["garbage"] = sum(track.well.garbage.arrivals for track in spectator.round.tracks)
    counts["players"] = len(clients)
    world.history.close()
    return counts


def _inflict(trouble, victim, seconds):
    if trouble == "server_stall":
        victim.world.server_stalled_until = victim.world.now + seconds
    elif trouble in ("stall_up", "stall_down"):
        victim.stall(seconds, [trouble.removeprefix("stall_")])
    else:
        getattr(victim, trouble)(seconds)


def _watcher(world, clients, counts):
    """A function that lets time pass, and checks meanwhile that no well goes back."""
    seen = dict.fromkeys(clients, (0, b""))
    paused = False

    def watch(seconds):
        nonlocal paused
        for _ in range(round(seconds * 10)):
            world.run(0.1)
            for client, (frame, data) in seen.items():
                track = client.round.own.track
                assert track.well.frame >= frame
                assert track.data.startswith(data)
                seen[client] = track.well.frame, bytes(track.data)
            was_paused, paused = paused, any(client.round.paused for client in clients)
            counts["pauses"] += paused and not was_paused

    return watch

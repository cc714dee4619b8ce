"""Honest players on a dreadful network, with every promise checked."""

from collections import Counter
from random import Random

from tests.support.players import Player
from tests.support.simulation import World, start_round
from twinwell_client.net.tournament import open_matches
from twinwell_engine import Ending
from twinwell_protocol import messages as m
from twinwell_protocol.formats import TOURNAMENTS
from twinwell_protocol.replay import decode_replay, verify
from twinwell_server.cli.administer import opened
from twinwell_server.logic.formats import tournament_of
from twinwell_server.logic.formats.view import view_of

MOST_DELAY = 0.4  # seconds, each way
MOST_JITTER = 0.1
LONGEST_OUTAGE = 10.0
_TROUBLES = ("stall", "stall_up", "stall_down", "cut", "freeze", "server_stall")
_RULES = {"margin_seconds": 1}  # heavier attacks, so that more garbage is in flight


def assert_agreement(world, clients, room="main"):
    """The finished round is the same, byte for byte, on the server and on every client."""
    [played] = world.hub.lobby.rooms[room].rounds.finished.values()
    truth = played.replay(played.placings)
    verify(truth)
    checksums = [track.well.checksum() for track in played.tracks]
    for client in clients:
        live = client.round
        assert live.replay(live.result).streams == truth.streams
        assert live.result.placings == truth.placings
        live.follow(client.now)
        assert not live.fault
        for seat, track in enumerate(live.tracks):
            # A player's own well may have run on past the moment that decided the round.
            assert seat == live.seat or track.well.checksum() == checksums[seat]


def play_a_bad_round(folder, seed, **rules):
    """Returns counts of what happened. Fails an assertion if a promise is broken."""
    random, counts = Random(seed), Counter(rounds=1)
    world = World(folder, seed, **_load(random, counts))
    options = m.RoomOptions(rules=_RULES | rules, pause=random.random() < 0.8)
    clients = [
        world.client(f"p{number}", options=options, **_bad_link(random, counts))
        for number in range(random.choice((2, 2, 2, 2, 3, 5)))
    ]
    spectator = world.client("spectator", watch=True, **_bad_link(random, counts))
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
    counts["knockouts"] = sum(placing.knockouts for placing in spectator.round.result.placings)
    counts["players"] = len(clients)
    world.history.close()
    return counts


def play_a_bad_tournament(folder, seed):
    """As `play_a_bad_round`, and the server is killed now and then too."""
    random, counts = Random(seed), Counter(tournaments=1)
    world = World(folder, seed, **_load(random, counts))
    format, first_to = TOURNAMENTS[seed % len(TOURNAMENTS)], random.choice((1, 1, 2))
    options = m.RoomOptions(_RULES, first_to=first_to, tournament=str(format), rounds=3)
    clients = [
        world.client(
            f"p{number}",
            "den",
            options=options,
            secret=random.choice((None, b"")),
            **_bad_link(random, counts),
        )
        for number in range(random.randint(3, 5))
    ]
    world.run_until(lambda: all(client.session.room for client in clients))
    for client in clients:
        Player(gives_up_at=random.uniform(0, 6)).play_virtually(client, random.uniform(3, 6))
    rounds = {}  # every one that any client was shown, and to whom
    trouble_at, restarts, deadline = world.now + random.uniform(3, 15), 0, world.now + 3000
    while not all(c.session.tournament and c.session.tournament.finished for c in clients):
        assert world.now < deadline, "the tournament never ended"
        world.run(0.1)
        for client in clients:
            rounds[client.round] = client
            if random.random() < 0.2:
                _attend(client, random)
        if world.now > trouble_at:
            trouble = random.choice((*_TROUBLES, *["restart"] * 3)) if restarts else "restart"
            seconds = random.uniform(0.1, LONGEST_OUTAGE)
            counts[trouble] += 1
            if trouble == "restart":
                restarts += 1
                world.restart(down=seconds, **_load(random, counts))
            else:
                _inflict(trouble, random.choice(clients), seconds)
            trouble_at = world.now + seconds + random.uniform(8, 25)
    world.run(2 * LONGEST_OUTAGE)
    rounds.pop(None, None)
    counts["rounds"] = _check_tournament(world, clients, rounds)
    world.history.close()
    return counts


def _load(random, counts):
    """Some servers are busy, and so ask for fewer batches."""
    busy = random.random() < 0.3
    counts["busy servers"] += busy
    return {"busy_from": 0} if busy else {}


def _bad_link(random, counts):
    websocket = random.random() < 0.5
    counts["clients on WebSocket" if websocket else "clients on TCP"] += 1
    delay, jitter = random.uniform(0, MOST_DELAY), random.uniform(0, MOST_JITTER)
    return {"delay": delay, "jitter": jitter, "websocket": websocket}


def _attend(client, random):
    """Ready when called, and otherwise watch whatever is on."""
    session, tournament = client.session, client.session.tournament
    if not session.me or (session.round and session.round.playing):
        return
    if session.match or not session.room.tournament:
        if not session.me.ready and not session.room.playing:
            session.send(m.SetReady(True))
    elif tournament and random.random() < 0.2 and (choices := open_matches(tournament)):
        session.request(m.Watch(random.choice(choices).id))


def _check_tournament(world, clients, rounds):
    """Returns how many rounds it took."""
    assert not any(client.goodbye for client in clients)
    with opened(world.folder) as store:
        [(stored, _)] = store.rooms.read()
    truth = view_of(tournament_of(stored.tournament), "den")
    assert truth.finished
    assert {match.verdict for match in truth.matches} <= {"", "bye"}
    assert len(truth.entrants) == len(clients)
    assert all(client.session.tournament.matches == truth.matches for client in clients)
    files = [decode_replay(path.read_bytes()) for path in world.folder.glob("replays/*.twr")]
    assert len(files) == sum(len(score.rounds) for score in stored.tournament.scores.values())
    for replay in files:
        verify(replay)
        assert not any(placing.ending == Ending.FORFEITED for placing in replay.placings)
    saved = {replay.header.seed: replay for replay in files}
    for live, client in rounds.items():
        live.follow(client.now)
        assert not live.fault
        if live.result:
            assert live.header.seed in saved, "a round was announced, and then lost"
            assert live.replay(live.result).streams == saved[live.header.seed].streams
    return len(files)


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

"""Honest players on a dreadful network, with every promise checked."""

from collections import Counter
from random import Random

from tests.support.players import Player
from tests.support.simulation import World, start_round
from tests.support.told_results import check_results
from tests.support.troubles import (
    LONGEST_OUTAGE,
    OUTAGES,
    RULES,
    Troubles,
    bad_link,
    inflict,
    some_load,
)
from twinwell_client.net.tournament import open_matches
from twinwell_engine import Ending
from twinwell_protocol import messages as m
from twinwell_protocol.formats import TOURNAMENTS
from twinwell_protocol.replay import decode_replay, verify
from twinwell_server.cli.administer import opened
from twinwell_server.logic.formats import tournament_of
from twinwell_server.logic.formats.view import view_of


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
    world = World(folder, seed, **some_load(random, counts))
    options = m.RoomOptions(rules=RULES | rules, pause=random.random() < 0.8)
    clients = [
        world.client(f"p{number}", options=options, **bad_link(random, counts))
        for number in range(random.choice((2, 2, 2, 2, 3, 5)))
    ]
    spectator = world.client("spectator", watch=True, **bad_link(random, counts))
    everyone = [*clients, spectator]
    world.run_until(lambda: all(client.session.room for client in everyone))
    start_round(world, clients)
    players = [Player().play_virtually(client, random.uniform(1, 3)) for client in clients]
    watch = _watcher(world, clients, counts)
    # Three outages stay within a player's allowance, and each is over before the next begins.
    for _ in range(3):
        watch(random.uniform(0.5, 3))
        trouble, seconds = random.choice(OUTAGES), random.uniform(0, LONGEST_OUTAGE)
        counts[trouble] += 1
        for victim in random.sample(everyone, random.choice((1, 1, 2))):
            inflict(trouble, victim, seconds)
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
    counts["results pages"] = check_results(world, {spectator.round: spectator})
    world.history.close()
    return counts


def play_a_bad_tournament(folder, seed):
    """As `play_a_bad_round`, and the server is killed now and then too."""
    random, counts = Random(seed), Counter(tournaments=1)
    world = World(folder, seed, **some_load(random, counts))
    format, first_to = TOURNAMENTS[seed % len(TOURNAMENTS)], random.choice((1, 1, 2))
    options = m.RoomOptions(RULES, first_to=first_to, tournament=str(format), rounds=3)
    clients = [
        world.client(
            f"p{number}",
            "den",
            options=options,
            secret=random.choice((None, b"")),
            **bad_link(random, counts),
        )
        for number in range(random.randint(3, 5))
    ]
    world.run_until(lambda: all(client.session.room for client in clients))
    for client in clients:
        Player(gives_up_at=random.uniform(0, 6)).play_virtually(client, random.uniform(3, 6))
    rounds = {}  # every one that any client was shown, and to whom
    troubles, deadline = Troubles(world, random, counts), world.now + 3000
    while not all(c.session.tournament and c.session.tournament.finished for c in clients):
        assert world.now < deadline, "the tournament never ended"
        world.run(0.1)
        for client in clients:
            rounds[client.round] = client
            if random.random() < 0.2:
                _attend(client, random)
        troubles.strike_if_due(clients)
    world.run(2 * LONGEST_OUTAGE)
    counts["rounds"] = _check_tournament(world, clients)
    counts["results pages"] = check_results(world, rounds)
    world.history.close()
    return counts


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


def _check_tournament(world, clients):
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
    return len(files)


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

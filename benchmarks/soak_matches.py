"""The soak's matches: one after another, with one player on a link that stalls and is cut."""

import itertools
from collections import Counter
from random import Random

import trio

from benchmarks.soak_pages import PageReader
from tests.support.players import Player
from tests.support.processes import Server
from tests.support.sockets import LOOPBACK, Guest, Proxy, listen
from tests.support.told_results import winner_of
from twinwell_client.address import Address
from twinwell_client.net.round import LiveRound
from twinwell_client.net.session import Session
from twinwell_protocol import messages as m

_ROUND_SECONDS = 120  # with no result for this long, a match is stuck
_LONGEST_OUTAGE = 6.0


async def hold_matches(server: Server, reader: PageReader, counts: Counter) -> None:
    random, proxy = Random(0), Proxy(server.port)
    async with trio.open_nursery() as nursery:
        port = await listen(nursery, proxy.carry)
        for number in itertools.count():
            options = m.RoomOptions(first_to=2, win_by=1 + number % 2)
            join = m.Join(f"duel{number}", options=options)
            proxied = Address.parse(random.choice(("", "http://")) + f"{LOOPBACK}:{port}")
            shaky = await Guest(proxied, f"shaky{number}", join=join).seated()
            steady = await Guest(server.port, "steady", join=join).seated()
            async with trio.open_nursery() as outages:
                outages.start_soon(_trouble, proxy, random, counts)
                rounds = await play_a_match([steady.session, shaky.session], random, counts)
                outages.cancel_scope.cancel()
            await reader.check_match(rounds)
            counts["matches"] += 1
            counts["matches to win by two"] += options.win_by == 2
            for guest in (shaky, steady):
                assert not guest.done, guest.error
                guest.session.quit()
            await trio.sleep(_LONGEST_OUTAGE)


async def play_a_match(sessions: list[Session], random: Random, counts: Counter) -> list[LiveRound]:
    """Returns its rounds, as the first session saw them. A player readies only if it is held."""
    first, rounds, players = sessions[0], [], [Player() for _ in sessions]
    async with trio.open_nursery() as nursery:
        for player, session in zip(players, sessions, strict=True):
            nursery.start_soon(player.play, session, 4)
        while not (rounds and rounds[-1].result.match_over):
            for player in players:
                player.gives_up_at = random.uniform(0.5, 3)
            was_asked = False
            with trio.fail_after(_ROUND_SECONDS):
                while not (first.round and first.round.saved) or first.round in rounds:
                    for each in sessions:
                        if each.me and not each.me.ready and not each.room.playing:
                            each.send(m.SetReady(True))
                            was_asked = True
                    await trio.sleep(0.2)
            rounds.append(first.round)
            counts["rounds that ran on"] += not was_asked
            _check_score(rounds, first.room.options)
        nursery.cancel_scope.cancel()
    return rounds


def _check_score(rounds: list[LiveRound], options: m.RoomOptions) -> None:
    last = rounds[-1]
    wins = Counter(map(winner_of, (each.replay(each.result) for each in rounds)))
    score = [wins[player.name] for player in last.header.players]
    is_won = max(score) >= options.first_to and max(score) - min(score) >= options.win_by
    assert (last.result.wins, last.result.match_over) == (score, is_won)
    assert last.result.match == rounds[0].result.match, "a match was split in two"
    assert not any(out.forfeit for out in last.outs.values()), "an honest player was dropped"


async def _trouble(proxy: Proxy, random: Random, counts: Counter) -> None:
    while True:
        await trio.sleep(random.uniform(5, 20))
        seconds, trouble = random.uniform(0, _LONGEST_OUTAGE), random.choice(("stalls", "cuts"))
        counts[trouble] += 1
        if trouble == "stalls":
            proxy.stall(seconds)
        else:
            proxy.cut()
        try:
            await trio.sleep(seconds)
        finally:
            if trouble == "cuts":
                proxy.mend()

"""Matches in an open room, on a dreadful network and a server that is killed now and then."""

from collections import Counter
from random import Random

from tests.support.players import Player
from tests.support.simulation import World
from tests.support.told_results import check_results, winner_of
from tests.support.troubles import LONGEST_OUTAGE, RULES, Troubles, bad_link, some_load
from twinwell_engine import Ending
from twinwell_protocol import messages as m
from twinwell_protocol.replay import decode_replay, verify
from twinwell_server.cli.administer import opened
from twinwell_server.limits import TICK_SECONDS

ROOM = "den"
_PATIENCE_SECONDS = 1500


class BadEvening:
    """Its players start match after match until `finish`, and ready again only when held."""

    def __init__(self, folder, seed):
        self.random, self.counts = random, counts = Random(seed), Counter()
        self.world = World(folder, seed, **some_load(random, counts))
        self.world.disk_seconds = TICK_SECONDS  # so that a kill can lose a write
        first_to, win_by = random.choice((2, 2, 3)), random.choice((1, 2))
        self.options = m.RoomOptions(RULES, first_to=first_to, win_by=win_by)
        self.clients, self.shown = [], {}  # the client that was shown each round
        self._wants_more, self._was_asked, self._started = True, True, set()
        for number in range(random.choice((2, 2, 3))):
            self.arrive(f"p{number}")
        self.troubles = Troubles(self.world, random, counts)

    @property
    def results(self):
        return [live.result for live in self.shown if live and live.result]

    @property
    def matches_over(self):
        return len({result.match for result in self.results if result.match_over})

    def arrive(self, name, room=ROOM, **settings):
        world, random = self.world, self.random
        world.run_until(lambda: world.now >= world.server_stalled_until)
        link = bad_link(random, self.counts)
        client = world.client(name, room, options=self.options, **link, **settings)
        world.run_until(lambda: client.session.room if room else client.session.online)
        self._attend(client, Player().play_virtually(client, random.uniform(3, 6)))
        self.clients.append(client)
        return client

    def run_until(self, condition, otherwise):
        deadline = self.world.now + _PATIENCE_SECONDS
        while not condition():
            assert self.world.now < deadline, otherwise
            self.world.run(0.1)
            self.troubles.strike_if_due(self.clients)

    def finish(self):
        """The troubles end, and any match that is on is played out."""
        self._wants_more = False
        self.world.run(2 * LONGEST_OUTAGE)
        room = self.world.hub.lobby.rooms[ROOM]
        self.world.run_until(
            lambda: not (room.rounds.in_play or room.roster.contenders), _PATIENCE_SECONDS
        )
        self.world.run(2)
        assert not any(client.goodbye for client in self.clients)
        with opened(self.world.folder) as store:
            matches = store.matches.latest(0, 100)
        self.counts["rounds"] = len([*self.world.folder.glob("replays/*.twr")])
        self.counts["matches"] = len(matches)
        self.counts["matches to win by two"] = sum(match.win_by == 2 for match in matches)

    def _attend(self, client, player):
        session, live = client.session, client.round
        if live and live not in self.shown:
            self.shown[live], player.gives_up_at = client, self.random.uniform(0.5, 3)
            if live.header.seed not in self._started:
                self._started.add(live.header.seed)
                self.counts["rounds that ran on"] += not self._was_asked
                self._was_asked = False
        me = session.me
        is_idle = me and me.role == m.Role.SEATED and not me.ready and not session.room.playing
        is_wanted = is_idle and (self._wants_more or session.room.contenders)
        if is_wanted and self.random.random() < 0.2:
            session.request(m.SetReady(True))
            self._was_asked = True
        if not client.killed:
            self.world.at(self.world.now + 0.1, lambda: self._attend(client, player))


def play_bad_matches(folder, seed):
    """Returns counts of what happened. Fails an assertion if a promise is broken."""
    evening = BadEvening(folder, seed)
    evening.run_until(lambda: evening.matches_over >= 2, "a match is stuck")
    evening.finish()
    told = {live.header.seed: live.result for live in evening.shown if live.result}
    with opened(folder) as store:
        for match in store.evenings.report(0).matches:
            paths = [store.replays.path_of(x.id) for x in store.matches.report(0, match.id).rounds]
            rounds = [decode_replay(path.read_bytes()) for path in paths]
            _check_course(match, rounds, told, evening.options)
            evening.counts["rounds in matches"] += len(rounds)
    assert evening.counts.pop("rounds in matches") == evening.counts["rounds"]
    evening.counts["results pages"] = check_results(evening.world, evening.shown)
    evening.world.history.close()
    return evening.counts


def _check_course(match, rounds, told, options):
    """It ends as soon as it is won, and each result that was told had the score so far."""
    assert match.over, "a match was given up, or split in two"
    wins = Counter()
    for replay in rounds:
        verify(replay)
        assert not any(placing.ending == Ending.FORFEITED for placing in replay.placings)
        wins[winner_of(replay)] += 1
        score = [wins[player.name] for player in replay.header.players]
        *_, second, best = sorted(score)
        is_won = best >= options.first_to and best - second >= options.win_by
        assert is_won == (replay is rounds[-1])
        if result := told.get(replay.header.seed):
            assert (result.match, result.wins, result.match_over) == (match.id, score, is_won)
    assert all(each.wins == wins[each.name] for each in match.players)
    assert match.players[0].wins == best

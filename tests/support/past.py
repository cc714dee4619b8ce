"""A history made up quickly, and written by the server's own code."""

from random import Random

from msgspec.structs import replace

from tests.support.replays import PLAYED_AT, made_up, owners_of
from twinwell_engine import FPS
from twinwell_protocol import messages as m
from twinwell_protocol.matches import Contender
from twinwell_protocol.rounds import Player
from twinwell_server.logic.formats import tournament_of
from twinwell_server.logic.formats.ledger import Entry, Ledger, Showing
from twinwell_server.logic.ports import Filing, MatchPart
from twinwell_server.logic.rooms.play.match_records import TournamentMatches
from twinwell_server.logic.stored import Identity, StoredMatch, StoredMember, StoredRoom

WEEK = 7 * 24 * 3600
_MEMBERS = [StoredMember(1, "ann", Identity(b"ann"), played=True)]  # or a server would delete it
MAIN = StoredRoom(1, "main", m.RoomOptions(), _MEMBERS)
DEN = StoredRoom(7, "den", m.RoomOptions(unlisted=True), _MEMBERS, results_key="d" * 20)


class Past:
    """What is played goes into `room` at `now`. A name that starts with "bot" is a bot's."""

    def __init__(self, store, now=PLAYED_AT):
        self.store, self.now, self.room = store, now, MAIN
        self.chance = Random(1)

    def round(self, *names, places=None, teams=None, filing=None):
        """Returns its id. They finish in their order."""
        teams, chance = teams or [0] * len(names), self.chance
        players = [
            Player(name, team=team, bot=name.startswith("bot"))
            for name, team in zip(names, teams, strict=True)
        ]
        seconds = chance.randrange(25, 150)
        replay = made_up(*players, places=places, frames=seconds * FPS)
        placings = [
            replace(
                each,
                pieces=round(seconds * chance.uniform(1, 2.4)),
                attack=round(seconds * chance.uniform(0.3, 1)),
                garbage_cleared=round(seconds * chance.uniform(0.1, 0.4)),
            )
            for each in replay.placings
        ]
        self.now += seconds + 8
        replay = replace(replay, placings=placings, played_at=self.now)
        filing = filing or Filing(self.room)
        return self.store.rounds.record(replay, owners_of(replay), filing=filing).replay

    def match(self, names, winners, first_to=None):
        """Returns its id. `winners` has each round's, as an index into `names`."""
        id, wins = self.chance.getrandbits(52), [0] * len(names)
        first_to = first_to or max(map(winners.count, winners))
        for number, winner in enumerate(winners, 1):
            wins[winner] += 1
            players = {
                at: Contender(name, 1 + sum(x > won for x in wins), won, bot=name.startswith("bot"))
                for at, (name, won) in enumerate(zip(names, wins, strict=True))
            }
            rounds, over = [*range(1, number + 1)], max(wins) == first_to
            order = sorted(players, key=lambda at: at != winner)
            part = MatchPart(StoredMatch(id, players, rounds, over, "", first_to), number, order)
            self.round(*(names[at] for at in order), filing=Filing(self.room, part=part))
        return id

    def tournament(self, format, names, first_to=2, most_rounds=10_000):
        """Returns its id. Those who are named first tend to win."""
        entries = [Entry(at, name, name.startswith("bot")) for at, name in enumerate(names)]
        id = self.chance.getrandbits(52)
        ledger = Ledger(id, format, entries, first_to, rounds=5)
        tournament = tournament_of(ledger)
        records = TournamentMatches(tournament)
        for _ in range(most_rounds):
            if tournament.finished:
                break
            fixture, players = next(iter(tournament.called.items()))
            order = sorted(players, key=lambda who: who + 2 * len(names) * self.chance.random())
            showings = (
                Showing(who, place, 1, *self.chance.choices(range(4, 30), k=4))
                for place, who in enumerate(order, 1)
            )
            tournament.record(fixture, tuple(showings))
            part = MatchPart(*records.after_round(fixture), order)
            options = replace(self.room.options, tournament=format)
            room = replace(self.room, options=options, tournament=ledger)
            filing = Filing(room, fixture, part=part)
            self.round(*(names[who] for who in order), filing=filing)
        return id

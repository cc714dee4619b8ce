"""Whatever people do, in whatever order, a room has a host and can play another round."""

import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.support.rooms import world_in
from tests.support.totals import counted_afresh, totals
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_protocol.formats import TOURNAMENTS
from twinwell_protocol.replay import decode_replay, verify
from twinwell_server.history.store import Store
from twinwell_server.logic.stored import OperatorCommand

MOST_CLIENTS = 6
NAMES = ("ann", "cy", "ann", "dee", "ann")  # some are one player, in several windows

anyone = st.integers(0, 59)
seldom = st.sampled_from([False, False, False, True])
rooms = st.sampled_from(["main", "main", "main", "attic"])
options = st.builds(
    m.RoomOptions,
    seats=st.integers(2, 5),
    first_to=st.integers(0, 2),
    win_by=st.integers(1, 2),
    teams=st.booleans(),
    pause=st.booleans(),
    winner_stays=seldom,
    auto_handicap=st.booleans(),
) | st.builds(
    m.RoomOptions,
    first_to=st.integers(0, 2),
    tournament=st.sampled_from([str(each) for each in TOURNAMENTS]),
    call_seconds=st.just(10),
)
few = st.integers(0, 4)
rulings = st.one_of(
    st.builds(m.AwardMatch, few, few),
    *(
        st.builds(kind, few)
        for kind in (m.Withdraw, m.ReplayMatch, m.UndoResult, m.ExtendCall, m.Watch)
    ),
    st.just(m.EndTournament()),
)
about_someone = st.sampled_from([m.Kick, m.HandOver, m.Bench, m.Mute, m.AddEntrant])


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.resources = ExitStack()
        self.folder = Path(self.resources.enter_context(tempfile.TemporaryDirectory()))
        self.world = self.resources.enter_context(world_in(self.folder))
        self.clients = []

    def pick(self, number):
        return self.clients[number % len(self.clients)]

    def inside(self, room):
        ids = room.roster.present
        return [client for client in self.clients if client.session.id in ids]

    def do(self, who, request, as_host):
        client = self.pick(who)
        if as_host and (room := client.session.room):
            client = next((c for c in self.clients if c.session.id == room.host), client)
        client.send(request)

    @initialize(options=options, count=st.integers(2, 5))
    def gather(self, options, count):
        self.clients = [self.world.client(x, options=options) for x in NAMES[:count]]

    @precondition(lambda self: len(self.clients) < MOST_CLIENTS)
    @rule(room=rooms, watch=seldom, bot=seldom, delay=st.sampled_from([0, 0.05]))
    def arrive(self, room, watch, bot, delay):
        self.clients.append(self.world.client("bob", room, watch=watch, bot=bot, delay=delay))

    @precondition(lambda self: len(self.clients) > 1)
    @rule(who=anyone, crash=st.booleans())
    def go_home(self, who, crash):
        client = self.clients.pop(who % len(self.clients))
        if not crash:
            client.session.quit()
            self.world.run(0.001)
        client.kill()

    @rule(who=anyone, room=rooms | st.none())
    def move(self, who, room):
        session = self.pick(who).session
        session.request(m.Join(room)) if room else session.request(m.Leave())

    @rule(who=anyone, whom=anyone, kind=about_someone, host=st.booleans())
    def act_on_someone(self, who, whom, kind, host):
        self.do(who, kind(self.pick(whom).session.id), host)

    @rule(who=anyone, request=st.builds(m.Configure, options) | st.just(m.Start()) | rulings)
    def run_the_room(self, who, request):
        self.do(who, request, as_host=True)

    @rule(who=anyone, kind=st.sampled_from([m.SetReady, m.SetWatching]), value=st.booleans())
    def change_mind(self, who, kind, value):
        self.pick(who).send(kind(value))

    @rule(who=anyone, team=st.integers(0, 3))
    def change_team(self, who, team):
        self.pick(who).send(m.SetTeam(self.pick(who).session.id, team))

    @rule(seconds=st.sampled_from([0, 3.2]))
    def all_ready(self, seconds):
        for client in self.clients:
            client.send(m.SetReady(True))
        self.world.run(seconds)

    @rule(who=st.lists(anyone, min_size=1, max_size=3))
    def top_out(self, who):
        for client in map(self.pick, who):
            if client.round:
                client.act(*[Action.HARD_DROP] * 20)

    @rule(who=anyone, seconds=st.sampled_from([0.5, 4, 20]))
    def lose_the_link(self, who, seconds):
        self.pick(who).cut(seconds)

    @rule(seconds=st.sampled_from([0.01, 0.2, 1.6, 4]))
    def wait(self, seconds):
        self.world.run(seconds)

    @rule()
    def kill_the_server(self):
        self.world.run_until(lambda: all(client.session.token for client in self.clients))
        self.world.restart(down=0.5)

    @invariant()
    def every_room_has_a_host_and_its_seats_filled(self):
        lobby = self.world.hub.lobby
        for room in lobby.rooms.values():
            members, roles = list(room.roster), [who.role for who in room.roster]
            players = [each for each in members if each.may_host or each is room.hosts.owner]
            bots = [each for each in members if each.person.bot]
            assert room.hosts.host in (players or bots or [None])
            people, options = {each.person for each in members}, room.roster.options
            assert people == {who for who, its in lobby.room_of.items() if its is room}
            if room.schedule.under_way:
                playing = [who for each in room.rounds.in_play.values() for who in each.players]
                assert len(playing) == len(set(playing))
                continue
            seats = 64 if options.tournament else 2 if options.winner_stays else options.seats
            assert roles.count("seated") == min(seats, len(roles) - roles.count("watching"))

    def teardown(self):
        with self.resources:
            self.world.run_until(self.rounds_are_played_out, seconds=200)
            self.world.run(0.5)
            self.check_the_stored_matches()
            for room in list(self.world.hub.lobby.rooms.values()):
                self.check_that_it_can_play_again(room)
            for path in self.folder.glob("replays/*.twr"):
                verify(decode_replay(path.read_bytes()))

    def check_the_stored_matches(self):
        with closing(Store(self.folder, 0)) as store:
            for [id] in store.database.execute("SELECT id FROM matches").fetchall():
                found = store.matches.report(0, id)
                assert [x.number for x in found.rounds] == sorted({x.number for x in found.rounds})
                assert found.rounds
                for who, player in enumerate(found.match.players):
                    if found.match.tournament and found.match.first_to:
                        assert player.wins >= sum(who in x.winners for x in found.rounds)
            for room in self.world.hub.lobby.all_rooms():
                ledger = room.schedule.organiser and room.schedule.organiser.tournament.ledger
                if ledger and ledger.format != "points":
                    stored = store.matches.of_tournament(0, ledger.id).items()
                    reports = {fixture: store.matches.report(0, id) for fixture, id in stored}
                    assert {at: (len(x.rounds), x.match.over) for at, x in reports.items()} == {
                        at: (len(x.rounds), x.over) for at, x in ledger.scores.items() if x.rounds
                    }
            kept = totals(store)
            assert counted_afresh(store) == kept

    def rounds_are_played_out(self):
        self.top_out(range(len(self.clients)))
        hub = self.world.hub
        links = {client.link for client in self.clients if not client.link or not client.link.cut}
        return (
            all(client.session.online for client in self.clients)
            and {person.link for person in hub.people.by_token.values()}
            == {link.server.connection for link in links}
            and len(links) == len(self.clients)
            and not any(room.rounds.in_play for room in hub.lobby.rooms.values())
        )

    def check_that_it_can_play_again(self, room):
        clients = self.inside(room)
        for client in clients:
            if not client.session.room:  # a kick crossed their join, so they ask again
                client.session.request(m.Join(room.name))
        self.world.run(0.2)
        for client in clients:
            client.send(m.SetWatching(False))
        if not room.hosts.owner or room.hosts.owner not in list(room.roster):
            # Only an owner can end a tournament. The operator can give the room a new one.
            clients.append(self.world.client("new", room.name))
            assert (
                self.world.hub.run_command(
                    OperatorCommand("release-room", [room.name]), self.world.now
                )
                == ""
            )
        self.world.run(0.2)
        assert {client.session.room.host for client in clients} == {room.hosts.host.person.id}
        [host] = [client for client in clients if client.session.id == room.hosts.owner.person.id]
        if room.roster.options.tournament:
            self.world.run(5)  # for the host's allowance of requests
            host.send(m.EndTournament())
            host.send(m.Configure(m.RoomOptions(winner_stays=True)))
            self.world.run(2)
        if len(clients) > 1:
            for client in clients:
                client.send(m.SetWatching(False))
            for seat, member in enumerate(room.roster.seated):
                [client] = [client for client in clients if client.session.id == member.person.id]
                client.send(m.SetTeam(member.person.id, 1 + seat % 2))
            for client in clients:
                client.send(m.SetReady(True))
            awaits_the_gone = any(each in room.roster.absent for each in room.roster.contenders)
            seconds = 3 + (room.roster.options.call_seconds if awaits_the_gone else 0)
            self.world.run_until(
                lambda: all(c.round and not c.round.result for c in clients), seconds
            )


TestEvening = Evening.TestCase
TestEvening.settings = settings(settings.default, stateful_step_count=25)

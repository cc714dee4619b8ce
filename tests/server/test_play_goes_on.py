"""In every format, whatever its people, its bots and its server do, play goes on and ends fairly.

The times are those of docs/evenings.md.
"""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.support.bots import Bot, Starter
from tests.support.rooms import world_in
from twinwell_engine import Action
from twinwell_protocol import messages as m
from twinwell_protocol.formats import FORMATS
from twinwell_protocol.standings import ranked
from twinwell_server.logic.formats import tournament_of

CALL_SECONDS = 10
STEP_SECONDS = 0.25
LEEWAY_SECONDS = 4 * STEP_SECONDS

anyone, few = st.integers(0, 59), st.integers(0, 2)


class Evening(RuleBasedStateMachine):
    """The owner watches. Of the others, the `keen` ready whenever they can, and the rest never."""

    def __init__(self, format):
        super().__init__()
        self.resources, self.format = ExitStack(), format
        folder = Path(self.resources.enter_context(tempfile.TemporaryDirectory()))
        self.world = self.resources.enter_context(world_in(folder))
        self.starter = Starter(self.world)
        self.world.start_server(bots=self.starter)
        self.people, self.bots, self.keen = [], [], set()
        self.waited, self.progress = 0.0, None

    @property
    def room(self):
        return self.world.hub.lobby.find("den")

    @property
    def players(self):
        return [*self.people, *self.bots, *(each.bot for each in self.starter.running)]

    def pick(self, number, among=None):
        among = among or self.people
        return among[number % len(among)]

    @initialize(people=st.integers(2, 4), bots=few, first_to=few, idle=few)
    def begin(self, people, bots, first_to, idle):
        options = m.RoomOptions(first_to=first_to, rounds=3, call_seconds=CALL_SECONDS)
        self.owner = self.world.client("host", "den", options=options.with_format(self.format))
        self.owner.send(m.SetWatching(True))
        self.people = [self.world.client(f"p{number}", "den") for number in range(people)]
        self.bots = [Bot(self.world, "Flat", "den") for _ in range(bots // 2)]
        for _ in range(min(bots, 1)):
            self.owner.send(m.AddBot(1))
        self.world.run(0.1)
        self.keen = set(self.people)
        self.pass_time(1)
        assert self.room.rounds.in_play
        self.keen = set(self.people[idle:])
        self.finish_a_round(0, draw=False)

    @rule(who=anyone)
    def lose_or_find_interest(self, who):
        self.keen ^= {person := self.pick(who)}
        person.send(m.SetReady(False))

    @rule(
        who=anyone, request=st.sampled_from([m.Leave(), m.Join("den"), m.Join("den", watch=True)])
    )
    def leave_or_return(self, who, request):
        self.pick(who).session.request(request)

    @rule(who=anyone, watch=st.booleans())
    def watch_or_sit(self, who, watch):
        self.pick(who).send(m.SetWatching(watch))

    @rule(who=anyone)
    def withdraw(self, who):
        if (person := self.pick(who)).session.entrant is not None:
            person.send(m.Withdraw(person.session.entrant))

    @rule(who=anyone)
    def be_banned(self, who):
        self.owner.send(m.Kick(self.pick(who, self.players).session.id, ban=True))

    @rule(who=anyone, seconds=st.sampled_from([1, 20]))
    def lose_the_link(self, who, seconds):
        self.pick(who, self.players).cut(seconds)

    @rule()
    def start_a_bot_again(self):
        for bot in self.bots:
            bot.kill()
        self.bots = [Bot(self.world, "Flat", "den") for _ in self.bots]

    @rule(who=anyone, draw=st.booleans())
    def finish_a_round(self, who, draw):
        self.pass_time(3.25)
        self.top_out([each for each in self.players if draw or each is not self.pick(who)])

    @rule(seconds=st.sampled_from([0.25, 2, 12]))
    def wait(self, seconds):
        self.pass_time(seconds)

    @rule(seconds=st.sampled_from([1, CALL_SECONDS + 1]), restart=st.booleans())
    def stand_still(self, seconds, restart):
        self.pass_time(STEP_SECONDS)
        before, left = self.no_shows(), self.seconds_left_of_calls()
        if restart:
            self.starter.restart_server(seconds)
        else:
            self.world.server_stalled_until = self.world.now + seconds
            self.world.run(seconds)
        self.world.run(0.1)
        self.waited = 0.0
        assert left < 0.5 or self.no_shows() <= before, "the server's own delay made a no-show"

    @invariant()
    def nobody_who_withdrew_is_above_someone_who_stayed(self):
        if tournament := self.owner.session.tournament:
            withdrawn = [entrant.withdrawn for entrant in ranked(tournament)]
            assert withdrawn == sorted(withdrawn)

    def teardown(self):
        with self.resources:
            if self.people:
                self.finish_a_round(0, draw=False)
                self.stand_still(CALL_SECONDS + 1, restart=False)
                self.pass_time(CALL_SECONDS + 2)
            if self.people and self.room.schedule.under_way:
                self.check_that_it_ends()
            if self.people and self.format == "round-robin":
                self.check_that_meeting_a_leaver_first_decided_nothing()

    def check_that_meeting_a_leaver_first_decided_nothing(self):
        tournament = self.room.schedule.organiser.tournament
        ledger = tournament.ledger.copy()
        ledger.scores = {
            match: score
            for match, score in reversed(ledger.scores.items())
            if not any(ledger.entries[who].withdrawn for who in score.players)
        }
        assert tournament_of(ledger).ranking() == tournament.ranking()

    def check_that_it_ends(self):
        """One entrant who stays and readies is enough."""
        self.pass_time(25)  # for lost links
        for person in self.people:
            person.session.request(m.Join("den"))
        self.pass_time(STEP_SECONDS)
        for _ in range(1000):
            if not (organiser := self.room.schedule.under_way):
                return
            if not (hopeful := [x for x in self.people if self.has_more_to_play(x, organiser)]):
                break
            self.keen = {hopeful[0]}
            self.pass_time(1)
            self.top_out(self.players[::2] if int(self.world.now) % 3 else self.players)
        assert not hopeful, "it has not ended"

    def has_more_to_play(self, person, organiser):
        standing = self.room.roster.present.get(person.session.id)
        return standing and organiser.has_more_to_play(standing)

    def no_shows(self):
        organiser = self.room.schedule.organiser
        return (
            sum(each.no_shows for each in organiser.tournament.ledger.entries) if organiser else 0
        )

    def seconds_left_of_calls(self):
        organiser = self.room.schedule.under_way
        return min(organiser.deadlines.values() if organiser else (), default=0) - self.world.now

    def top_out(self, players):
        for player in players:
            if player.round:
                player.act(*[Action.HARD_DROP] * 20)

    def pass_time(self, seconds):
        for _ in range(round(seconds / STEP_SECONDS)):
            for person in self.keen:
                if (me := person.session.me) and not me.ready:
                    person.session.send(m.SetReady(True))
            self.world.run(STEP_SECONDS)
            organiser = self.room.schedule.organiser
            progress = dict(organiser.tournament.ledger.scores) if organiser else None
            stuck = self.someone_is_kept_waiting() and progress == self.progress
            self.waited, self.progress = (self.waited + STEP_SECONDS) * stuck, progress
            assert self.waited <= CALL_SECONDS + LEEWAY_SECONDS

    def someone_is_kept_waiting(self):
        room, organiser = self.room, self.room.schedule.under_way
        ready = [each for each in room.roster if each.ready]
        if room.rounds.in_play:
            return False
        if organiser:
            return any(map(organiser.has_more_to_play, ready))
        has_a_person = any(not each.person.bot for each in ready)
        return len(ready) >= 2 and has_a_person and not room.roster.options.tournament


@pytest.mark.parametrize("format", FORMATS)
def test_play_goes_on_within_the_time_of_a_call_and_a_tournament_ends(format):
    examples = max(15, settings.default.max_examples // 4)
    chosen = settings(settings.default, max_examples=examples, stateful_step_count=20)
    run_state_machine_as_test(lambda: Evening(format), settings=chosen)

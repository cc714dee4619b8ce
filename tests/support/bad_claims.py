"""A player moves to a new device during a `BadEvening`, while a stranger claims their name too."""

from tests.support.bad_matches import ROOM, BadEvening
from tests.support.told_results import check_results
from twinwell_protocol import messages as m

ANSWERS = ("approved", "refused", "unanswered")
_NAME = "p0"


def play_a_bad_claim(folder, seed):
    """Returns counts of what happened. Fails an assertion if a promise is broken."""
    evening, answer = BadEvening(folder, seed), ANSWERS[seed % len(ANSWERS)]
    evening.run_until(lambda: evening.results, "no round ended")
    claim = _Claim(evening, answer)
    evening.run_until(claim.is_settled, f"the claim was never {answer}")
    before = evening.matches_over
    evening.run_until(lambda: claim.is_settled() and evening.matches_over > before, "it is stuck")
    evening.finish()
    claim.check_after_a_restart()

    def player_of(name):
        return name.partition("-")[0] if answer == "approved" else name

    evening.counts[f"claims {answer}"] = 1
    evening.counts["results pages"] = check_results(evening.world, evening.shown, player_of)
    evening.world.history.close()
    return evening.counts


class _Claim:
    """The old device leaves or watches, and the new one plays on, as a guest at first."""

    def __init__(self, evening, answer):
        self._evening, self._answer, random = evening, answer, evening.random
        self._old = evening.clients[0]
        self._steps_aside = random.choice((m.Leave(), m.SetWatching(True)))
        evening.run_until(self._has_stepped_aside, "the old device kept its seat")
        self._new = evening.arrive(_NAME, secret=b"new")
        self._stranger = evening.arrive(_NAME, None, secret=b"stranger")
        self._acts_at = evening.world.now + random.choice((0, random.uniform(0, 40)))
        self._was_approved = self._was_told = False

    def is_settled(self):
        """Each does what their screen asks, and nobody is the player unless they should be."""
        new, stranger = self._new.session, self._stranger.session
        for session in (new, stranger):
            if session.held_name and not session.claim and self._evening.random.random() < 0.1:
                session.request(m.Claim())
        if new.claim and self._evening.world.now >= self._acts_at and not self._old.killed:
            self._judge(new.claim.code)
        is_player = new.record_name == _NAME
        assert stranger.record_name != _NAME
        assert self._was_approved or not is_player, "a device became the player unapproved"
        assert is_player or not self._was_told, "an approved device is a guest again"
        self._was_told = is_player
        if self._answer == "refused":
            return new.claim and new.claim.outcome == m.Outcome.REFUSED
        return is_player or self._old.killed

    def check_after_a_restart(self):
        """With no seat to resume, so that only its secret speaks for each device."""
        world = self._evening.world
        for client in self._evening.clients:
            client.kill()
        world.restart()
        old, new, stranger = (
            world.client(_NAME, None, secret=secret).session
            for secret in (None, b"new", b"stranger")
        )
        assert old.record_name == _NAME
        assert (new.record_name == _NAME) == (self._answer == "approved")
        assert stranger.record_name != _NAME
        outcome = {"refused": m.Outcome.REFUSED, "unanswered": m.Outcome.WAITING}.get(self._answer)
        assert (new.claim and new.claim.outcome) == outcome

    def _has_stepped_aside(self):
        session = self._old.session
        if session.me and session.me.role == m.Role.SEATED and not session.room.playing:
            session.request(self._steps_aside)
        room = self._evening.world.hub.lobby.rooms[ROOM]
        return all(member.person.name != _NAME for member in room.roster.hopefuls)

    def _judge(self, code):
        evening, session = self._evening, self._old.session
        if self._answer == "unanswered":
            self._old.cut()
            self._old.kill()
        elif session.online and any(each.code == code for each in session.claims):
            self._was_approved = self._answer == "approved"
            session.request(m.JudgeClaim(code, self._was_approved))
            self._acts_at = evening.world.now + 3
            evening.troubles.hurry()

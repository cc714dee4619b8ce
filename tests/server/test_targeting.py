from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from twinwell_engine import Garbage
from twinwell_protocol.messages import AIMS, Aim
from twinwell_protocol.rounds import Header, Player
from twinwell_server.errors import RefusalError
from twinwell_server.logic.rounds.referee import Referee
from twinwell_server.logic.rounds.targeting import Targeting


class Table:
    def __init__(self, teams=(0, 0, 0, 0)):
        header = Header(1, 1, {}, [Player("", team) for team in teams])
        self.referees = [Referee(seat, None, t, 100) for seat, t in enumerate(header.tracks())]
        self.targeting = Targeting(header, self.referees, Random(1))
        self.aim = lambda seat, *how: self.targeting.aim(seat, Aim(*how))

    def victims(self, seat, *attacks):
        return [self.targeting.attack(seat, lines).seat for lines in attacks]

    def knock_out(self, seat):
        self.referees[seat].forfeit()
        self.targeting.knocked_out(seat)


def test_at_the_start_everyone_is_aimed_at_once():
    assert Table().targeting.take_changes() == [1, 2, 3, 0]


def test_an_even_spread_hits_whoever_has_taken_the_fewest_lines():
    assert Table().victims(0, 4, 1, 2, 2, 2, 1) == [1, 2, 3, 2, 3, 2]


def test_random_aim_reaches_every_rival_in_no_fixed_order():
    table = Table()
    table.aim(0, "random")
    victims = table.victims(0, *[1] * 300)
    assert all(70 < Counter(victims)[seat] < 130 for seat in (1, 2, 3))
    assert any(victims[n] == victims[n + 1] for n in range(20))


def test_payback_turns_on_the_latest_attacker():
    table = Table()
    table.aim(0, "payback")
    for attacker in (3, 2):
        table.aim(attacker, "manual", 0)
        table.victims(attacker, 1)
        assert table.victims(0, 1, 1) == [attacker] * 2


def test_weakest_follows_the_highest_stack_counting_garbage_on_its_way():
    table = Table()
    wells = [referee.track.well for referee in table.referees]
    wells[2].stack.push_garbage(0)
    table.aim(0, "weakest")
    assert table.victims(0, 1, 1) == [2, 2]
    wells[3].advance(0, Garbage(1, 1, 2, 0))
    table.targeting.follow_the_weakest()
    assert table.victims(0, 1) == [3]


def test_manual_aim_holds_until_its_target_is_out():
    table = Table()
    table.aim(0, "manual", 3)
    assert table.victims(0, 4, 4) == [3, 3]
    table.knock_out(3)
    assert table.victims(0, 4) == [1]


@pytest.mark.parametrize("how", [("manual", seat) for seat in (0, 1, 2, 50)] + [("badges",)])
def test_nobody_can_aim_at_themselves_a_teammate_an_empty_seat_or_in_an_unknown_way(how):
    table = Table((1, 2, 1, 2))
    table.knock_out(1)
    with pytest.raises(RefusalError):
        table.aim(0, *how)
    assert table.victims(0, 1) == [3]


def test_an_attack_with_no_rival_left_goes_nowhere():
    table = Table((1, 2, 1))
    table.knock_out(1)
    assert table.targeting.attack(0, 4) is None


def test_targets_are_announced_only_when_they_change_and_never_in_a_duel():
    table = Table()
    table.targeting.take_changes()
    table.aim(0, "manual", 1)
    assert table.targeting.take_changes() == Table((0, 0)).targeting.take_changes() == []


@given(
    st.lists(st.tuples(st.integers(0, 5), st.sampled_from([*AIMS, "attack", "out"])), max_size=40)
)
def test_everyone_is_always_aimed_at_a_rival_who_is_still_in(moves):
    teams = (1, 2, 3, 1, 2, 1)
    table, alive = Table(teams), set(range(6))
    for seat, move in moves:
        if seat not in alive or len({teams[other] for other in alive}) < 2:
            continue
        targets = table.targeting.targets
        assert all(targets[s] in alive and teams[targets[s]] != teams[s] for s in alive)
        if move == "out":
            alive.remove(seat)
            table.knock_out(seat)
        elif move == "attack":
            table.victims(seat, 2)
        else:
            table.aim(seat, move, max(other for other in alive if teams[other] != teams[seat]))


def test_payback_with_nobody_to_pay_back_spreads_evenly():
    table = Table()
    table.aim(0, "payback")
    assert table.victims(0, 1, 1, 1) == [1, 2, 3]
    table.victims(3, 1)
    table.knock_out(3)
    assert table.victims(0, 1, 1) == [1, 2]

"""A brawl, from the well to the result and its replay."""

import pytest
from msgspec.structs import replace

from tests.support.bad_networks import assert_agreement, play_a_bad_round
from tests.support.duels import CALM, places, seated
from tests.support.replays import golden, replay_of
from tests.support.rooms import play_well
from twinwell_client.solo.modes import MODES
from twinwell_engine import FPS, PRESETS, Action, Emptied, Ended, Ending, Garbage, Rules, Skip, Well
from twinwell_protocol import messages as m
from twinwell_protocol.replay import ReplayError, decode_replay, verify
from twinwell_protocol.rounds import Header, Player, knockouts_of, places_of

SHORT = {**CALM, "brawl_seconds": 20}


def brawl(*teams):
    players = [Player(f"p{seat}", team) for seat, team in enumerate(teams)]
    header = Header(1, 7, PRESETS["brawl"].to_data(), players)
    return header, header.tracks()


def knock_out(track, by=None):
    if by is not None:
        track.write(track.well.frame, Garbage(track.well.garbage.arrivals + 1, by, 1, 0))
    before = len(track.emptied_by)
    while len(track.emptied_by) == before:
        track.write(track.well.frame + 30, Action.HARD_DROP)


def fall(client):
    track = client.round.own.track
    before = len(track.emptied_by)
    while len(track.emptied_by) == before:
        client.act(Action.HARD_DROP)
        client.world.run(0.05)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_top_out_empties_the_well_and_its_garbage_and_play_goes_on_to_the_end(preset):
    well = Well(Rules.parse(f"{preset},brawl_seconds=600,garbage_cap=1"), 7)
    well.advance(0, Garbage(1, 1, 200, 0))
    while not any(isinstance(event, Emptied) for event in well.advance(well.frame + 1)):
        assert not well.ended
    assert (well.stack.top, well.garbage.lines, well.ended) == (0, 0, None)
    assert well.piece
    assert well.advance(10**6)[-1] == Ended(600 * FPS, Ending.FINISHED)


def test_a_knock_out_goes_to_the_last_attacker_and_only_once():
    _, tracks = brawl(0, 0, 0)
    knock_out(tracks[0], by=2)
    knock_out(tracks[0])
    assert knockouts_of(tracks) == [0, 0, 1]


def test_with_two_players_every_top_out_is_the_rivals():
    _, tracks = brawl(0, 0)
    knock_out(tracks[0])
    assert knockouts_of(tracks) == [0, 1]


def test_most_knock_outs_win_then_attack_and_the_rest_tie():
    header, tracks = brawl(0, 0, 0, 0)
    knock_out(tracks[0], by=3)
    tracks[1].stats.attack = 50
    assert places_of(header, tracks) == [3, 2, 3, 1]


def test_a_team_adds_up_its_knock_outs():
    header, tracks = brawl(1, 1, 2, 2)
    for victim, by in ((0, 2), (1, 2), (2, 0), (2, 1), (3, 0)):
        knock_out(tracks[victim], by)
    assert places_of(header, tracks) == [1, 1, 2, 2]


def test_skipping_past_the_end_gains_nothing():
    header, tracks = brawl(0, 0)
    knock_out(tracks[0])
    tracks[0].write(tracks[0].well.frame, Skip(9000))
    tracks[1].write(0, Skip(120 * FPS))
    assert places_of(header, tracks) == [2, 1]
    verify(replay_of(header, tracks))


def test_a_replay_cannot_stop_early_or_claim_a_knock_out():
    replay = golden("brawl")
    assert any(placing.knockouts for placing in replay.placings)
    first, second = replay.placings
    with pytest.raises(ReplayError, match="records knockouts"):
        verify(replace(replay, placings=[replace(first, knockouts=first.knockouts + 1), second]))
    header, tracks = brawl(0, 0)
    knock_out(tracks[0])
    tracks[1].write(0, Skip(120 * FPS))
    with pytest.raises(ReplayError, match="stops before"):
        verify(replay_of(header, tracks))


def test_a_brawl_runs_its_time_and_nobody_is_out(world):
    ann, bob = clients = seated(world, rules=SHORT)
    for client in (ann, ann, bob):
        fall(client)
    assert ann.round.playing
    world.run_until(lambda: ann.round.saved and bob.round.saved)
    results = [(p.place, p.knockouts, p.frames) for p in ann.round.result.placings]
    assert results == [(2, 1, 20 * FPS), (1, 2, 20 * FPS)]
    assert not ann.round.outs
    assert_agreement(world, clients)


def test_teams_and_handicaps_count_in_a_brawl(world):
    clients = seated(world, 4, rules=SHORT, teams=True)
    world.run_until(lambda: clients[0].round.saved)
    assert places(clients[0]) == [1, 1, 1, 1]
    clients[0].send(m.SetHandicap(clients[1].session.id, 400, 3))
    for client in clients:
        client.send(m.SetReady(True))
    world.run_until(lambda: clients[0].round.playing)
    play_well(clients[1:2], until=lambda: clients[0].well.garbage.lines)
    fall(clients[0])
    world.run_until(lambda: clients[0].round.saved)
    assert places(clients[0]) == [2, 1, 2, 1]
    assert clients[0].round.result.placings[1].knockouts == 1
    assert_agreement(world, clients)


def test_whoever_leaves_a_brawl_loses_at_once_however_far_ahead(world):
    ann, bob = seated(world, rules=SHORT)
    fall(bob)
    ann.send(m.Leave())
    world.run_until(lambda: bob.round.result, seconds=2)
    assert places(bob) == [2, 1]
    verify(bob.round.replay(bob.round.result))


@pytest.mark.parametrize(("seed", "seconds"), list(enumerate((6, 12, 25))))
def test_a_brawl_that_ends_among_the_outages_is_the_same_for_everyone(tmp_path, seed, seconds):
    play_a_bad_round(tmp_path, seed, brawl_seconds=seconds)
    [saved] = tmp_path.glob("replays/*.twr")
    for placing in decode_replay(saved.read_bytes()).placings:
        assert placing.ending is Ending.FINISHED
        assert placing.frames >= seconds * FPS  # more, by the frames that a stall skipped


def test_a_brawl_with_knockouts_on_a_bad_network_is_the_same_for_everyone(tmp_path):
    assert play_a_bad_round(tmp_path, 3, brawl_seconds=60)["knockouts"]


def test_a_brawls_clock_does_not_end_a_solo_mode():
    assert MODES["sprint"].rules(PRESETS["brawl"]) == MODES["sprint"].rules()


def test_a_brawl_of_any_length_goes_by_its_name():
    assert str(Rules(brawl_seconds=60)) == "brawl,gravity=versus,brawl_seconds=60"

"""What a replay may cost is bounded by its size, in everything that plays one."""

import json
from random import Random

import pytest
from msgspec.structs import replace

from tests.support.processes import run
from tests.support.replays import GOLDEN_NAMES, PLAYED_AT, golden, replay_of
from twinwell_client.cli.export import asciicast, fumen
from twinwell_client.drawing.review_words import tally
from twinwell_client.replays.timeline import Timeline
from twinwell_client.review.analysis import Analysis
from twinwell_engine import FPS, Action, Garbage, Skip
from twinwell_protocol import workload
from twinwell_protocol.limits import MAX_SOLO_FRAMES
from twinwell_protocol.replay import FirstRun, Replay, ReplayError, encode_replay, verify
from twinwell_protocol.rounds import Header, Placing, Player
from twinwell_protocol.stream import encode_entry

DROP = encode_entry(3, Action.HARD_DROP)
ZEN, BRAWL = {"losing": "never", "gravity": "steady"}, {"brawl_seconds": 1200}
BRAWL_FRAMES = 1200 * FPS


def claiming(rules, seats, stream, frames, pieces):
    header = Header(1, 1, rules, [Player(f"p{seat}") for seat in range(seats)])
    results = [Placing(1, frames, len(stream), pieces=pieces)] * seats
    return Replay(header, [stream] * seats, results, PLAYED_AT)


def zen_game(stream, frames):
    header = Header(1, 1, ZEN, [Player("ann")])
    [track] = header.tracks()
    track.extend(0, stream, frames)
    track.play_to(frames)
    return replay_of(header, [track])


COSTLY = {
    "a brawl of drops": (BRAWL, 99, DROP * 21_000, BRAWL_FRAMES, 21_000),
    "a brawl of no inputs": ({**BRAWL, "locking": "touch"}, 99, b"", BRAWL_FRAMES, 9775),
    "a brawl of turns": (BRAWL, 99, encode_entry(3, Action.CLOCKWISE) * 21_000, BRAWL_FRAMES, 9),
    "hours of drops": (ZEN, 1, DROP * 262_000, 786_000, 262_000),
    "hours of no inputs": ({"losing": "never", "locking": "touch"}, 1, b"", 864_000, 273_241),
}


@pytest.mark.parametrize("play", [verify, Timeline])
@pytest.mark.parametrize("costly", COSTLY.values(), ids=COSTLY)
def test_a_few_bytes_that_describe_minutes_of_work_are_refused_unplayed(play, costly):
    with pytest.raises(ReplayError, match=r"too much work.*the limit for a replay of its size"):
        play(claiming(*costly))


@pytest.mark.parametrize("play", [verify, Timeline])
@pytest.mark.parametrize("name", ["a brawl of no inputs", "hours of drops", "hours of no inputs"])
def test_recording_too_few_pieces_does_not_get_them_played(play, name):
    with pytest.raises(ReplayError, match="records pieces 0 for seat 1, but its inputs give far"):
        play(claiming(*COSTLY[name][:-1], pieces=0))


@pytest.mark.parametrize("play", [verify, Timeline])
def test_attacks_cannot_pile_up_without_end(play):
    stream = b"".join(encode_entry(0, Garbage(n, 1, 1, 0)) for n in range(1, 20_000))
    with pytest.raises(ReplayError, match="more than 500 attacks wait at once"):
        play(claiming({}, 2, stream, 60, 0))


@pytest.mark.parametrize("command", ["verify", "review", "export", "export --format fumen"])
def test_each_command_refuses_in_one_line_and_info_still_describes_it(tmp_path, command):
    path = tmp_path / "drops.twr"
    path.write_bytes(encode_replay(claiming(*COSTLY["hours of drops"])))
    ended = run("tetris-replay", *command.split(), path)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1)
    assert f"{path} is too much work to play" in ended.stderr
    assert json.loads(run("tetris-replay", "info", "--json", path).stdout)["seconds"] == 13_100


@pytest.mark.parametrize("name", GOLDEN_NAMES)
def test_real_play_earns_more_than_it_costs_so_its_length_does_not_matter(name):
    replay = golden(name)
    for stream, placing in zip(replay.streams, replay.placings, strict=True):
        costs = {
            workload.STEPS: len(stream) + workload.STEPS_A_PIECE * placing.pieces,
            workload.JUDGED_PIECES: placing.pieces,
            workload.FUMEN_PAGES: placing.pieces,
            workload.CAST_PICTURES: placing.frames // 2,
        }
        assert all(limit.given([stream]) - limit.free > 2 * cost for limit, cost in costs.items())


@pytest.mark.parametrize(
    ("rules", "seats", "size", "frames", "pieces"),
    [(BRAWL, 99, 21_000, BRAWL_FRAMES, 3600), (ZEN, 1, 2**18, MAX_SOLO_FRAMES, 43_200)],
    ids=["the longest brawl", "the longest solo game"],
)
def test_three_pieces_a_second_is_within_the_limit(rules, seats, size, frames, pieces):
    stream = bytes(Random(1).choices(b"\x10\x17", k=size))  # far more regular than anyone's keys
    assert len(FirstRun(claiming(rules, seats, stream, frames, pieces)).tracks) == seats


def test_a_review_of_more_drops_than_anyone_made_judges_the_last_and_says_so():
    analysis = Analysis(Timeline(zen_game(DROP * 1000, 3000)), 0).run()
    assert 100 < analysis.judged < 200
    assert min(each.turn.number for each in analysis.mistakes) > 1000 - analysis.judged
    assert tally(analysis).endswith(f"in the last {analysis.judged} of 1000 pieces")


def test_a_fumen_of_too_many_pages_is_refused_but_one_moment_is_not():
    timeline = Timeline(zen_game(DROP * 3000, 9000))
    with pytest.raises(ReplayError, match=r"3,001 pages.*choose one moment with --at"):
        fumen(timeline, 0, None)
    assert fumen(timeline, 0, 600).startswith("v115@")


def test_hours_with_no_inputs_make_a_cast_of_few_pictures_that_lasts_as_long():
    still = zen_game(encode_entry(0, Skip(MAX_SOLO_FRAMES)), MAX_SOLO_FRAMES)
    _, *events = map(json.loads, asciicast(Timeline(replace(still, mode="zen")), 0))
    assert len(events) < 2500
    assert events[-1][0] == MAX_SOLO_FRAMES / FPS + 2

import json
from random import Random

import pyte
import pytest
from msgspec.structs import replace
from py_fumen_py import Mino, decode

from tests.support.processes import run
from tests.support.replays import GOLDEN, golden
from twinwell_client.profile import library
from twinwell_client.replays.timeline import Timeline
from twinwell_client.solo.attacks import recorded
from twinwell_client.solo.game import SoloGame
from twinwell_protocol.replay import encode_replay
from twinwell_protocol.rounds import Player

MODERN = GOLDEN / "modern.twr"


def checksums(tracks):
    return [track.well.checksum() for track in tracks]


def played_to(replay, frame):
    tracks = replay.tracks()
    for track in tracks:
        track.play_to(frame)
    return tracks


def test_seeking_either_way_gives_the_wells_that_playing_through_gives():
    replay = golden("modern")
    timeline = Timeline(replay)
    for frame in [replay.frames, 0, *Random(1).choices(range(replay.frames), k=20), 500, 510]:
        timeline.seek(frame)
        assert checksums(timeline.tracks) == checksums(played_to(replay, frame))


def test_stepping_goes_a_piece_at_a_time_and_jumps_land_a_second_before_big_attacks():
    timeline, pieces = Timeline(golden("modern")), []
    for direction in (1, 1, 1, -1, -1, -1):
        timeline.step(1, direction)
        pieces.append(timeline.tracks[1].stats.pieces)
    assert pieces == [1, 2, 3, 2, 1, 0]
    seat = timeline.jump_to_attack(1)
    before = timeline.tracks[seat].stats.attack
    timeline.seek(timeline.frame + 60)
    assert timeline.tracks[seat].stats.attack - before >= 4


def test_a_taken_over_well_gets_the_recorded_garbage_at_the_recorded_frames():
    replay = golden("modern")
    seat = max((0, 1), key=lambda seat: replay.placings[seat].received)
    timeline = Timeline(replay)
    timeline.seek(300)
    track, arrivals = timeline.take_over(seat)
    first = arrivals[0][0]
    timeline.seek(first - 30)
    taken, to_come = timeline.take_over(seat)
    game = SoloGame(taken, 0, recorded(to_come))
    counts = []
    for frames in (29, 30):
        game.advance(frames / 60)
        counts.append(game.well.garbage.arrivals - track.well.garbage.arrivals)
    assert counts == [0, 1]
    timeline.seek(replay.frames)
    assert checksums(timeline.tracks) == checksums(played_to(replay, replay.frames))


def test_the_oldest_replays_go_first_and_renamed_ones_stay(tmp_path):
    replay = golden("modern")
    cap = 2 * len(encode_replay(replay)) + 100
    (tmp_path / "2020-01-01_000000_versus_1 my best.twr").write_bytes(encode_replay(replay))
    for hours in (1, 2, 3):
        library.keep(tmp_path, replace(replay, played_at=replay.played_at + 3600 * hours), cap)
    kept = [
        library.read(path).played_at - replay.played_at for path in library.newest_first(tmp_path)
    ]
    assert sorted(kept) == [0, 7200, 10800]


def keep_at(folder, hours, cap):
    replay = golden("modern")
    warning = library.keep(folder, replace(replay, played_at=replay.played_at + 3600 * hours), cap)
    kept = (
        library.read(path).played_at - replay.played_at for path in library.newest_first(folder)
    )
    return sorted(seconds // 3600 for seconds in kept), warning


def test_the_game_just_played_is_never_the_one_deleted_whatever_the_clock_said_before(tmp_path):
    cap = 2 * len(encode_replay(golden("modern"))) + 100
    for hours in (1000, 1001):
        keep_at(tmp_path, hours, cap)
    assert keep_at(tmp_path, 1, cap) == ([1, 1001], "")
    assert keep_at(tmp_path, 2, cap) == ([1, 2], "")


def test_a_lowered_cap_says_what_it_would_delete_before_it_does(tmp_path):
    for hours in (1, 2):
        keep_at(tmp_path, hours, 10**8)
    kept, warning = keep_at(tmp_path, 3, 10)
    assert (kept, "delete your 2 oldest replays" in warning) == ([1, 2, 3], True)
    assert keep_at(tmp_path, 4, 10) == ([4], "")


def test_verify_passes_a_true_result_and_names_a_forged_one(tmp_path):
    assert run("tetris-replay", "verify", MODERN).returncode == 0
    replay, forged = golden("modern"), tmp_path / "forged.twr"
    placings = [replace(placing, place=3 - placing.place) for placing in replay.placings]
    forged.write_bytes(encode_replay(replace(replay, placings=placings)))
    ended = run("tetris-replay", "verify", forged)
    assert ended.returncode == 1
    assert ended.stderr.startswith(f"tetris-replay: {forged} records place")


@pytest.mark.parametrize(
    ("path", "words"),
    [("/dev/zero", "not a Twinwell replay"), ("missing.twr", "No such file"), (".", "directory")],
)
def test_what_is_not_a_replay_gets_one_line(path, words):
    ended = run("tetris-replay", "info", path)
    assert (ended.returncode, ended.stderr.count("\n"), words in ended.stderr) == (1, 1, True)


def test_names_in_a_replay_are_only_text(tmp_path):
    replay, path = golden("retro"), tmp_path / "hostile.twr"
    players = [Player("\x1b]0;x\x07a\u202enn\n"), Player("b\x9bob")]
    path.write_bytes(encode_replay(replace(replay, header=replace(replay.header, players=players))))
    facts = json.loads(run("tetris-replay", "info", "--json", path).stdout)
    assert [player["name"] for player in facts["players"]] == ["ann", "bob"]
    assert run("tetris-replay", "info", path).stdout.replace("\n", "").isprintable()


def test_an_asciicast_plays_to_the_result(tmp_path):
    cast = tmp_path / "round.cast"
    assert run("tetris-replay", "export", GOLDEN / "classic.twr", "-o", cast).returncode == 0
    header, *events = map(json.loads, cast.read_text().splitlines())
    screen = pyte.Screen(header["width"], header["height"])
    pyte.Stream(screen).feed("".join(text for _, _, text in events[:-1]))
    assert header["version"] == 2
    assert [at for at, _, _ in events] == sorted(at for at, _, _ in events)
    assert all(words in "".join(screen.display) for words in ("ann", "bob", "1st", "2nd"))


def test_a_fumen_has_a_page_for_each_piece_and_ends_on_the_final_stack():
    replay = golden("modern")
    pages = decode(
        run(
            "tetris-replay", "export", MODERN, "--format", "fumen", "--player", "BOB"
        ).stdout.strip()
    )
    stack = played_to(replay, replay.frames)[1].well.stack
    assert len(pages) == replay.placings[1].pieces + 1
    filled = [[pages[-1].field.at(x, y) != Mino._ for x in range(10)] for y in range(23)]
    assert filled == [[stack.filled(x, y) for x in range(10)] for y in range(23)]

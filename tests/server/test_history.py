"""The history as players meet it, in virtual time."""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.disks import files_limited_to, read_only
from tests.support.replays import made_up
from tests.support.rooms import gather, heard, play_round, refusal, world_in
from twinwell_protocol import messages as m
from twinwell_protocol.replay import decode_replay, verify
from twinwell_server import limits
from twinwell_server.errors import StartupError
from twinwell_server.history.history import History
from twinwell_server.history.store import Store

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and modes")


def ask(client, request):
    client.send(request)
    client.world.run(0.2)
    return client.session.records


def duel_and_quit(world):
    clients = gather(world, "ann bob")
    play_round(*clients)
    for client in clients:
        client.session.quit()
    world.run(0.1)


def test_everyone_in_the_room_hears_that_the_round_is_saved_and_what_it_changed(world):
    ann, bob = gather(world, "ann bob")
    cy = world.client("cy", watch=True)
    play_round(bob, ann)
    saved = m.Saved(1, 1, "", [(0, 1500, 1395), (1, 1500, 1605)], (0, 1))
    assert [client.round.saved for client in (ann, bob, cy)] == [saved] * 3
    best, _ = ask(ann, m.AskLadder()).ladder
    assert (best.name, best.trend, best.head_to_head) == ("bob", [1500, 1605], (0, 1))


def test_a_bot_has_no_record_and_holds_no_name(world):
    ann, bot = world.client("ann"), world.client("bot", bot=True)
    play_round(bot, ann)
    assert [(r.name, r.rating) for r in ask(ann, m.AskLadder()).ladder] == [("ann", 1500)]
    assert not world.history.records.holder_of("bot")


def test_anyone_can_list_and_download_a_replay_from_the_lobby(world, monkeypatch):
    monkeypatch.setattr(limits, "REPLAY_CHUNK_BYTES", 50)
    duel_and_quit(world)
    records = ask(cy := world.client("cy", None), m.AskReplays())
    [past] = records.page.rounds
    cy.session.request(m.AskReplay(past.id))
    world.run_until(lambda: cy.downloaded)
    verify(replay := decode_replay(cy.downloaded))
    assert (past.names, past.played_at) == (["ann", "bob"], replay.played_at)
    assert replay.played_at > 0
    ask(cy, m.AskReplay(past.id + 1))
    assert cy.refusal.code == "gone"


def test_a_name_with_a_record_is_kept_for_its_holder_across_restarts(tmp_path):
    def arrive(world):
        stranger = world.client("ANN", secret=b"stranger")
        assert heard(stranger)[0] == "ANN is another player's name here, so you are ANN-2"
        assert world.client("bob", bot=True).session.name == "bob-2"
        assert world.client("ann").session.name == "ann"

    with world_in(tmp_path) as world:
        duel_and_quit(world)
        arrive(world)
    with world_in(tmp_path) as world:
        arrive(world)


def test_a_name_stays_held_when_another_process_writes_before_its_round_is_saved(world, tmp_path):
    history = world.history
    history.record(made_up("ann", "bob"), [b"a", b"b"], lambda saved: None)
    assert history.records.holder_of("ann") == b"a"
    with closing(Store(tmp_path, 0)) as other:
        other.rounds.record(made_up("cy", "dee"), [b"c", b"d"])
    world.heed_the_operator()
    assert history.records.holder_of("ann") == b"a"
    world.run(0.2)
    world.heed_the_operator()
    assert [history.records.holder_of(name) for name in ("ann", "cy")] == [b"a", b"c"]


def test_the_game_loop_only_queues_a_round_and_wakes_whoever_saves_it(world, tmp_path):
    heard_of, before = [], (tmp_path / "history.sqlite").read_bytes()
    world.history.queue.on_job = lambda: heard_of.append("job")
    world.history.record(made_up("ann", "bob"), [b"a", b"b"], heard_of.append)
    assert (heard_of, (tmp_path / "history.sqlite").read_bytes()) == (["job"], before)


def test_when_the_disk_falls_behind_questions_are_refused_before_results_are(world):
    ann, answers = world.client("ann"), []
    world.disk_seconds = 100
    for _ in range(limits.MAX_WAITING_QUESTIONS):
        world.history.answer(m.AskLadder(), "bob", answers.append)
    assert refusal(ann, m.AskLadder()) == "history"
    for _ in range(limits.MAX_WAITING_SAVES + 1):
        world.history.record(made_up("ann", "bob"), [b"a", b"b"], answers.append)
    assert [each.error.endswith("this round is lost") for each in answers] == [True]
    assert refusal(ann, m.Join("attic")) == "history"


@posix_only
@pytest.mark.parametrize("size", [0, 8192, 26_000, 30_000])
def test_a_write_that_fails_at_any_point_leaves_nothing_and_is_made_later(world, tmp_path, size):
    history, saved = world.history, []
    for number, limit in enumerate((2**30, size, 2**30)):
        history.record(made_up("ann", "bob"), [b"a", b"b"], saved.append)
        with files_limited_to(limit):
            history.do_jobs(world.now + 10 * number)
        assert len(list(tmp_path.glob("replays/*"))) == sum(not s.error for s in saved)
    assert "cannot use its disk" in saved[1].error
    assert [(each.replay, each.head_to_head) for each in saved[2:]] == [(2, (2, 0)), (3, (3, 0))]


@posix_only
def test_on_a_read_only_disk_play_goes_on_and_all_is_saved_once_it_can_be(caplog):
    with tempfile.TemporaryDirectory() as name, world_in(folder := Path(name)) as world:
        ann, bob, cy = gather(world, "ann bob cy", seats=2)
        with read_only(folder):
            play_round(ann, bob)
            ann.send(m.Kick(cy.session.id, ban=True))
            ann.send(m.Configure(m.RoomOptions(), "sesame"))
            world.run(5)
        assert "cannot use its disk" in bob.round.saved.error
        assert "cannot use its disk" in caplog.text
        assert "This room is not saved yet: the server cannot use its disk" in str(heard(ann))
        world.run(2)
        assert (bob.round.saved.error, bob.round.saved.replay) == ("", 1)
        assert heard(ann)[-1] == "This room is saved again"
        world.restart()
        assert world.client("cy", room_password="sesame").refusal.code == "banned"
        assert world.client("dee").refusal.code == "password"


@posix_only
@pytest.mark.parametrize("has_history", [True, False])
def test_a_server_that_cannot_open_its_history_does_not_start(has_history):
    with tempfile.TemporaryDirectory() as name:
        if has_history:
            Store(Path(name), 0).close()
        for disk in (read_only(Path(name)), files_limited_to(0)):
            with disk, pytest.raises(StartupError, match="bans, locks and names"):
                History(Path(name), 0)
        History(Path(name), 0).close()

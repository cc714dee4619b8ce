"""The history as players meet it, in virtual time."""

import os
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from tests.support.replays import made_up
from tests.support.rooms import gather, heard, play_round, refusal, world_in
from twinwell_protocol import messages as m
from twinwell_protocol.replay import decode_replay, verify
from twinwell_server import limits
from twinwell_server.history.store import Store

NOBODY = 65534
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
    assert not world.history.belongs_to_another("bot", b"anyone")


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
    assert history.belongs_to_another("ann", b"stranger")
    with closing(Store(tmp_path, 0)) as other:
        other.record(made_up("cy", "dee"), [b"c", b"d"])
    history.refresh_owners()
    world.run(0.2)
    assert all(history.belongs_to_another(name, b"stranger") for name in ("ann", "cy"))


def test_the_game_loop_only_queues_a_round_and_wakes_whoever_saves_it(world, tmp_path):
    heard_of, before = [], (tmp_path / "history.sqlite").read_bytes()
    world.history.on_job = lambda: heard_of.append("job")
    world.history.record(made_up("ann", "bob"), [b"a", b"b"], heard_of.append)
    assert (heard_of, (tmp_path / "history.sqlite").read_bytes()) == (["job"], before)


def test_when_the_disk_falls_behind_questions_are_refused_before_results_are(world):
    ann, answers = world.client("ann"), []
    for _ in range(limits.MAX_QUEUED_JOBS // 10):
        world.history.answer(m.AskLadder(), "bob", answers.append)
    assert refusal(ann, m.AskLadder()) == "history"
    for _ in range(limits.MAX_QUEUED_JOBS - len(world.history.jobs) + 1):
        world.history.record(made_up("ann", "bob"), [b"a", b"b"], answers.append)
    assert answers == [m.Saved(1, error="the server's disk cannot keep up")]


@contextmanager
def files_limited_to(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    """Modes do not bind root, so root steps down meanwhile."""
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o700)


@posix_only
@pytest.mark.parametrize("size", [0, 8192, 26_000, 30_000])
def test_a_write_that_fails_at_any_point_leaves_nothing_of_its_round(world, tmp_path, size):
    history, saved = world.history, []
    for limit in (2**30, size, 2**30):
        history.record(made_up("ann", "bob"), [b"a", b"b"], saved.append)
        job = history.jobs.popleft()
        with files_limited_to(limit):
            answer = history.perform(job)
        job.reply(answer)
        assert len(list(tmp_path.glob("replays/*"))) == sum(not s.error for s in saved)
    assert "cannot use its disk" in saved[1].error
    assert (saved[2].replay, saved[2].head_to_head) == (2, (2, 0))


@posix_only
@pytest.mark.parametrize("has_history", [True, False])
def test_on_a_read_only_disk_play_goes_on_and_saving_resumes_when_it_can(has_history, caplog):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if has_history:
            Store(folder, 0).close()
        with ExitStack() as stack:
            with read_only(folder):
                world = stack.enter_context(world_in(folder))
                ann, bob = gather(world, "ann bob")
                play_round(ann, bob)
            assert "cannot use its disk" in bob.round.saved.error
            assert "cannot use the history" in caplog.text
            assert play_round(ann, bob).wins == [2, 0]
            assert (bob.round.saved.error, bob.round.saved.replay) == ("", 1)

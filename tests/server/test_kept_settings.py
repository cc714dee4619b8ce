"""The settings that the server keeps for each player."""

from contextlib import closing

import pytest

from tests.support.probes import HELLO, Probe
from tests.support.replays import made_up, owners_of
from twinwell_protocol import messages as m
from twinwell_protocol.limits import MAX_KEPT_SETTINGS_BYTES
from twinwell_server import limits
from twinwell_server.history.store import Store
from twinwell_server.logic.ports import Merge, PlayersChange


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path, replay_cap_bytes=0)) as opened:
        yield opened


def play(store, *names):
    """Returns their owners."""
    replay = made_up(*names)
    store.rounds.record(replay, owners_of(replay))
    return owners_of(replay)


def kept(store, *owners):
    return [store.kept_settings.read(owner).settings for owner in owners]


def test_only_their_owner_reads_or_writes_them_and_within_the_size(world):
    def ask(probe, *requests):
        probe.messages.clear()
        probe.say(*requests)
        world.run(0.5)
        return probe.last(m.Refused) or probe.last(m.KeptSettings)

    ann, same_name, nobody = (
        Probe(world, HELLO, m.Login("ann", secret)) for secret in (b"ann", b"eve", b"")
    )
    most = "é" * (MAX_KEPT_SETTINGS_BYTES // 2)
    assert ask(ann, m.KeepSettings(most)) == m.KeptSettings(most)
    assert ask(ann, m.KeepSettings(f"{most}!")).code == "length"
    assert ask(same_name, m.AskKeptSettings()) == m.KeptSettings()
    assert ask(same_name, m.KeepSettings("{}")) == m.KeptSettings("{}")
    assert ask(nobody, m.KeepSettings("{}")).code == "no_identity"
    assert ask(nobody, m.AskKeptSettings()).code == "no_identity"
    assert ask(ann, m.AskKeptSettings()) == m.KeptSettings(most)
    assert ask(ann, *[m.KeepSettings("{}")] * 20).code == "rate"


@pytest.mark.parametrize(("before", "after"), [("", "bob's"), ("ann's", "ann's")])
def test_a_merge_brings_them_to_a_player_who_has_none(store, before, after):
    ann, bob = play(store, "ann", "bob")
    store.kept_settings.keep(bob, "bob's")
    if before:
        store.kept_settings.keep(ann, before)
    store.players.change(PlayersChange(merges=[Merge("bob", "ann")]), 0)
    assert kept(store, ann) == [after]


def test_they_go_with_the_players_record(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORED_ROUNDS", 1)
    ann, bob = play(store, "ann", "bob")
    for owner in (ann, bob):
        store.kept_settings.keep(owner, "{}")
    play(store, "ann", "cyd")
    assert kept(store, ann, bob) == ["{}", ""]


def test_when_there_are_too_many_the_oldest_with_no_record_go(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORED_SETTINGS", 3)
    owners = [play(store, "ann", "bob")[0], b"1", b"2", b"3"]
    for owner in owners:
        store.kept_settings.keep(owner, "{}")
    assert kept(store, *owners) == ["{}", "", "{}", "{}"]

"""What a release stored for a player opens whole. If one of these fails, fix the code."""

import json

import msgspec
import pytest

from tests.stored.reading import RELEASES, folders, part_of, read_replays, read_settings
from tests.support.by_sight import choose, move_to
from tests.support.install import Install
from tests.support.processes import Server
from twinwell_client.errors import ClientError
from twinwell_client.profile import (
    Profile,
    bests,
    coaching,
    daily_runs,
    following,
    hosting,
    recent,
    results,
)
from twinwell_client.profile.renewal import Change, Verdict
from twinwell_client.profile.trust import Trust

every_release = pytest.mark.parametrize("stored", RELEASES, indirect=True)
from_0_2_0 = pytest.mark.parametrize("stored", RELEASES[1:], indirect=True)
from_0_3_0 = pytest.mark.parametrize("stored", RELEASES[2:], indirect=True)


@pytest.fixture
def profile(stored):
    return Profile(stored / "data/twinwell", stored / "config/twinwell/config.toml")


@every_release
def test_every_setting_keeps_its_value(stored, shown):
    assert part_of(read_settings(Install(), stored), shown["settings"]) == shown["settings"]


@every_release
def test_replays_verify_with_the_same_figures(stored, shown):
    assert part_of(read_replays(Install(), stored), shown["replays"]) == shown["replays"]


@every_release
def test_every_best_and_recent_server_is_read(profile):
    assert bests.read_bests(profile.bests) == json.loads(profile.bests.read_text())["bests"]
    lines = profile.recent.read_text().splitlines()
    assert [str(each) for each in recent.newest_first(profile.recent)] == lines


@every_release
def test_the_screens_show_a_best_and_play_a_replay(stored, profile):
    best = json.loads(profile.bests.read_text())["bests"]["marathon"]
    with Install().client(**folders(stored)) as client:
        choose(client, "Solo")
        client.wait_for("Host a game", gone=True)  # the home screen names marathon too
        choose(client, "more…")
        client.wait_for("sprint", gone=True)
        move_to(client, "marathon")
        client.wait_for(f"Your best: {best} points")
    with Install().client(**folders(stored)) as client:
        choose(client, "Replays")
        client.wait_for("marathon", "Zoë, bob")
        choose(client, "Zoë, bob")
        client.wait_for("NEXT", "Zoë", "bob")


@every_release
def test_a_pin_still_admits_its_server_and_refuses_another(profile, shown):
    address, pinned = recent.newest_first(profile.recent)[0], shown["server"]["fingerprint"]
    trust = Trust(profile.folder, address)
    assert trust.compare(pinned) is Change.NONE
    assert trust.compare("other") is Change.RENEWABLE  # so refused, unless authorities vouch
    with pytest.raises(ClientError, match=f"was {pinned}, now other"):
        trust.settle(Verdict.REFUSE, "other", b"")


@from_0_2_0
def test_a_kept_certificate_and_player_key_are_the_servers(stored, profile, monkeypatch):
    [certificate] = profile.folder.glob("certificates/*")
    [key] = profile.folder.glob("identities/*/player-key")
    then = certificate.read_bytes(), key.read_text()
    for name, value in folders(stored).items():
        monkeypatch.setenv(name, value)
    with Server(stored / "server") as server:
        printed = Install().output("tetris-client", server.address, "--show-player-key")
    assert (certificate.read_bytes(), printed.strip()) == then


@from_0_2_0
def test_every_field_of_every_result_is_read(stored):
    paths = list(stored.rglob("results.json"))
    assert len(paths) == 2  # bob's has the rounds against a rival
    for path in paths:
        read = json.loads(msgspec.json.encode(results.read_results(path)))
        assert read == json.loads(path.read_text())["games"]


@from_0_2_0
def test_the_way_of_hosting_and_its_password_are_read_every_time(profile):
    for _ in range(2):  # the first moves the password to the server's folder
        chosen, password = hosting.load(profile)
        assert chosen == hosting.Hosting(1, "internet", "tunnel", False, 4242)
        assert (password.text, password.chosen) == ("plum", True)


@from_0_3_0
def test_every_field_of_the_daily_and_of_the_coaching_is_read(profile):
    for path, name, records in (
        (profile.daily, "runs", daily_runs.take_runs(profile.daily, "Zoë")),
        (profile.coaching, "rounds", coaching.read_studied(profile.coaching)),
    ):
        written = json.loads(path.read_text(encoding="utf-8"))[name]
        assert written
        assert part_of(json.loads(msgspec.json.encode(records)), written) == written


@from_0_3_0
def test_settings_that_were_settled_with_a_server_are_not_offered_again(profile, shown):
    [identity] = profile.folder.glob("identities/*")
    agreement, kept = (
        following.Agreement(identity, profile.config),
        shown["server"]["kept settings"],
    )
    assert agreement.compare(kept).offer is None
    (identity / "settings.json").unlink()
    assert agreement.compare(kept).offer

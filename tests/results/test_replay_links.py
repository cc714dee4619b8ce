"""Whoever has a results link can watch its rounds, and no others."""

from contextlib import closing

import pytest

from tests.support.replays import made_up, owners_of
from tests.support.web import get, web_server
from twinwell_protocol import messages as m
from twinwell_protocol.replay import encode_replay
from twinwell_protocol.results_link import results_link
from twinwell_server.history.store import Store
from twinwell_server.logic.ports import Filing
from twinwell_server.logic.stored import StoredRoom

REPLAY = made_up("ann", "bob")
DEN = StoredRoom(7, "den", m.RoomOptions(unlisted=True), [], results_key="d" * 20)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Round 2 is the den's, and the file of round 3 is lost."""
    folder = tmp_path_factory.mktemp("server")
    with closing(Store(folder, 10**6)) as store:
        for filing in (None, Filing(DEN), None):
            store.rounds.record(REPLAY, owners_of(REPLAY), filing=filing)
        store.replays.path_of(3).unlink()
        key = store.links.key_of(0)
    with web_server(folder, "--password", "sesame") as running:
        running.key = key
        yield running


def test_a_rounds_link_opens_the_game_and_gives_the_file_with_no_password(server):
    link = results_link("", server.key, "round", 1)
    assert get(server.port, f"{link}?t=5").body == get(server.port).body
    assert get(server.port, f"{link}.twr").body == encode_replay(REPLAY)


def test_a_round_that_cannot_be_had_says_why(server):
    def answer(key, id):
        response = get(server.port, results_link("", key, "round", id) + ".twr")
        return response.status, response.body.decode(errors="replace").strip()

    assert answer(DEN.results_key, 2)[0] == 200
    for key, id in ((server.key, 2), (DEN.results_key, 1), (server.key, 4)):
        assert answer(key, id) == (404, "This link has no such round.")
    assert answer(server.key, 3) == (410, "The server no longer keeps this round's replay.")
    status, why = answer("x" * 20, 1)
    assert (status, "replaced" in why) == (404, True)

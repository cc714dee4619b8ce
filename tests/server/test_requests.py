"""Every request, from every kind of asker, in every phase, against the protocol's own words."""

from typing import get_args

import pytest

from tests.support.bots import Starter
from tests.support.probes import HELLO, Probe
from twinwell_protocol import messages as m

ME, RIVAL = 1, 2  # ids go by the order of logging in
PHASES = ("idle", "others playing", "playing")
CODES = {
    "ok": None,
    "bye": "protocol",
    "room": "no_room",
    "host": "not_host",
    "wait": "playing",
    "none": "tournament",
    "gone": "member",
    "open": "public",
}
CODES |= {"who": "no_identity", "key": "player_key", "code": "claim"}  # refused on their merits

# Columns: a stranger, one who said hello, one in the lobby; then a guest and the host, by phase.
EXPECTED = [
    (HELLO,                        "ok  bye bye   bye  bye  bye    bye bye  bye"),
    (m.Login("ada"),               "bye ok  bye   bye  bye  bye    bye bye  bye"),
    (m.AskProof(),                 "bye ok  ok    ok   ok   ok     ok  ok   ok"),
    (m.AskProof("main"),           "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.Answer(b"", b""),           "bye bye bye   bye  bye  bye    bye bye  bye"),
    (m.Claim(),                    "bye bye who   who  who  who    who who  who"),
    (m.JudgeClaim("1234", True),   "bye bye code  code code code   code code code"),
    (m.Ping(1),                    "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.Quit(),                     "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.Batch(1, 0, 0),             "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.Join("attic"),              "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.Leave(),                    "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskPlayerKey(),             "bye bye who   who  who  who    who who  who"),
    (m.UsePlayerKey("guess"),      "bye bye key   key  key  wait   key key  wait"),
    (m.AskGlimpse("main"),         "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskLadder(),                "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskReplays(),               "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskReplay(1),               "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.Say("hi"),                  "bye bye room  ok   ok   ok     ok  ok   ok"),
    (m.Aim("even"),                "bye bye room  ok   ok   ok     ok  ok   ok"),
    (m.SetReady(True),             "bye bye room  ok   ok   ok     ok  ok   ok"),
    (m.SetWatching(True),          "bye bye room  ok   ok   wait   ok  ok   wait"),
    (m.SetTeam(ME, 1),             "bye bye room  ok   wait wait   ok  wait wait"),
    (m.SetTeam(RIVAL, 1),          "bye bye room  host host host   ok  wait wait"),
    (m.SetHandicap(ME, 50, 0),     "bye bye room  host host host   ok  wait wait"),
    (m.SetHandicap(RIVAL, 50, 0),  "bye bye room  host host host   ok  wait wait"),
    (m.Configure(m.RoomOptions()), "bye bye room  host host host   ok  wait wait"),
    (m.Start(),                    "bye bye room  host host host   ok  wait wait"),
    (m.Kick(RIVAL),                "bye bye room  host host host   ok  ok   ok"),
    (m.HandOver(RIVAL),            "bye bye room  host host host   ok  ok   ok"),
    (m.AddBot(1),                  "bye bye room  host host host   ok  ok   ok"),
    (m.Mute(RIVAL),                "bye bye room  host host host   ok  ok   ok"),
    (m.Bench(RIVAL),               "bye bye room  host host host   ok  ok   ok"),
    (m.AskBans(),                  "bye bye room  host host host   ok  ok   ok"),
    (m.Unban(1),                   "bye bye room  host host host   gone gone gone"),
    (m.Watch(0),                   "bye bye room  ok   ok   ok     ok  ok   ok"),
    (m.Withdraw(0),                "bye bye room  none none none   none none none"),
    (m.AddEntrant(RIVAL),          "bye bye room  host host host   none none none"),
    (m.AwardMatch(0, 0),           "bye bye room  host host host   none none none"),
    (m.ReplayMatch(0),             "bye bye room  host host host   none none none"),
    (m.UndoResult(0),              "bye bye room  host host host   none none none"),
    (m.ExtendCall(),               "bye bye room  host host host   none none none"),
    (m.EndTournament(),            "bye bye room  host host host   none none none"),
    (m.AskTournaments(),           "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskStandings(1),            "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskMatchReport(1),          "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskSeason(),                "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskPlayerReport(1),         "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.ReplaceResultsLink(),       "bye bye room  host host host   open open open"),
    (m.AskSavedOptions(),          "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.SaveOptions("mine"),        "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskKeptSettings(),          "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.KeepSettings("{}"),         "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.AskDaily(),                 "bye bye ok    ok   ok   ok     ok  ok   ok"),
    (m.EnterDaily(0, b""),         "bye bye who   who  who  who    who who  who"),
]  # fmt: skip
OUTSIDE = {"stranger": [], "greeted": [HELLO], "in lobby": [HELLO, m.Login("me")]}
COLUMNS = [
    *((asker, None) for asker in OUTSIDE),
    *((asker, phase) for asker in ("guest", "host") for phase in PHASES),
]


def place(world, asker, phase):
    """A probe that is this kind of asker, on a new server whose one room is in this phase."""
    world.start_server(bots=Starter(world))
    if asker in OUTSIDE:
        return Probe(world, *OUTSIDE[asker])
    me, rival, third = (Probe(world, HELLO, m.Login(name)) for name in ("me", "rival", "third"))
    for probe in (rival, third, me) if phase == "others playing" else (rival, me, third):
        probe.say(m.Join("main", options=m.RoomOptions(seats=2)))
    if asker == "host":
        rival.say(m.HandOver(ME))
    for probe in {"idle": [rival], "others playing": [rival, third], "playing": [rival, me]}[phase]:
        probe.say(m.SetReady(True))
    assert me.last(m.RoomView).playing == (phase != "idle")
    return me


def answer(probe, request):
    probe.say(request)
    return getattr(probe.last(m.Goodbye) or probe.last(m.Refused), "code", None)


@pytest.mark.parametrize(("message", "row"), EXPECTED, ids=[repr(each) for each, _ in EXPECTED])
def test_a_request_is_granted_to_those_who_may_make_it_and_only_in_its_phases(world, message, row):
    answers = {column: answer(place(world, *column), message) for column in COLUMNS}
    assert answers == {
        column: CODES[word] for column, word in zip(COLUMNS, row.split(), strict=True)
    }


def test_the_walk_covers_everything_that_a_client_can_send():
    assert {type(message) for message, _ in EXPECTED} == set(get_args(m.FromClient))


@pytest.mark.parametrize("column", COLUMNS, ids=str)
def test_a_request_that_is_not_in_the_table_is_refused(world, column):
    probe = place(world, *column)
    del world.hub.requests.rules[m.Say]
    assert answer(probe, m.Say("hi")) == "protocol"
    assert m.Chat("hi", "me") not in probe.messages

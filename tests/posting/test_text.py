"""What a post says, and that a name in it is only ever text."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from twinwell_protocol.matches import Contender, Pace, PastMatch
from twinwell_protocol.messages import MatchReport
from twinwell_protocol.tournaments import PastTournament
from twinwell_server.posting.text import item_of, post_of, quoted

TRICKS = [
    *("@everyone", "@here", "<@1234>", "<@&1234>", "<#1234>", "</ban:1>", "<t:1:R>", ":smile:"),
    *("<:a:1>", "https://a.example", "discord.gg/x", "www.a.example", "[a](http://b)", "# big"),
    *("-# small", "- item", "1. item", "> quote", "||hid||", "**a**", "__a__", "~~a~~", "\\"),
    *("`", "``", "```", "a` @here `b", "a\n# b", "\u202eevil", "\u2067a", "\u200b", " "),
]
CODE = re.compile(r"(?<![`\\])`[^`\n]+`(?!`)")


def link(kind, id):
    return f"https://game.example/results/KEY/{kind}/{id}" if kind else "https://game.example/all"


def duel(winner="ann", loser="bob", room="den", id=1):
    players = [Contender(winner, 1, 7), Contender(loser, 2, 5)]
    paces = [Pace(2.0, 61.25, 120.0), Pace(1.5, 40.0)]
    return MatchReport(PastMatch(id, room, 0, players, over=True), paces, [])


def posted(*results):
    return post_of([*map(item_of, results)], link)[0]


def test_a_match_and_a_tournament_each_have_their_result_and_link():
    tournament = PastTournament(9, "den", "knockout", 0, 5, ["ann", "Bot 7", "cy_2"])
    assert posted(duel(), tournament).splitlines() == [
        "In `den`, `ann` beat `bob` 7-5",
        "`ann`: 61.2 APM, 2.00 PPS, 120.0 VS",
        "`bob`: 40.0 APM, 1.50 PPS, - VS",
        "https://game.example/results/KEY/match/1",
        "",
        "The knockout tournament of 5 players in `den` is over: 1st `ann`, 2nd `Bot 7`, 3rd `cy_2`",
        "https://game.example/results/KEY/tournament/9",
    ]


def check_stays_text(name):
    def said(name):
        return posted(duel(name, name, name), PastTournament(9, name, "points", 0, 2, [name] * 2))

    assert CODE.sub("N", said(name)).replace("\u200e", "") == CODE.sub("N", said("ann"))
    assert not re.search(r"[@<:][^\u200b]|\.\w\w|[\u202a-\u202e\u2066-\u2069]", quoted(name))


@pytest.mark.parametrize("name", TRICKS)
def test_a_name_stays_inside_its_code_and_holds_no_mention_or_link(name):
    check_stays_text(name)


@given(st.lists(st.sampled_from(TRICKS) | st.text(max_size=4), max_size=6).map("".join))
def test_any_name_stays_text(name):
    check_stays_text(name)


@pytest.mark.parametrize("name", ["ann", "ann-2", "Bot 10", "o'neil", "a_b", "J.R.", "Zoë", "李"])
def test_an_ordinary_name_is_spelt_as_it_is(name):
    assert quoted(name) == f"`{name}`"


def test_right_to_left_letters_leave_the_score_where_it_is():
    assert "`ann` beat \u200e`שלום`\u200e 7-5" in posted(duel(loser="שלום"))


@pytest.mark.parametrize("teams", [2, 4])
def test_the_largest_teams_with_the_longest_names_fit(teams):
    name = "\U0001f600" * 200
    players = [Contender(name, n % teams + 1, 3 - n % teams, team=n % teams + 1) for n in range(96)]
    text = posted(MatchReport(PastMatch(1, name, 0, players, over=True), [], []))
    assert f"& {96 // teams - 3} others" in text
    assert text.endswith("/match/1")
    assert len(text.encode("utf-16-le")) <= 4000


def test_a_burst_gets_a_line_each_and_one_link():
    items = [item_of(duel("\U0001f600" * 8, id=n)) for n in range(100)]
    text, count = post_of(items, link)
    assert text.splitlines() == [*[items[0].line] * count, "https://game.example/all"]
    assert 1950 < len(text.encode("utf-16-le")) // 2 <= 2000

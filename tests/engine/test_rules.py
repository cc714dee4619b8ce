from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.strategies import any_rules
from twinwell_engine import PRESETS, Handicap, Rules, RulesError
from twinwell_engine.rules import OPTIONS, allowed
from twinwell_protocol.words import rules_in_words

FIRST_LEAGUE = {"attack": "surge", "spins": "all_mini", "gravity": "league"}  # as 0.2.0 stored it


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("", Rules()),
        (" League ", PRESETS["league"]),
        ("previews=3", Rules(previews=3)),
        ("modern, Hold = OFF, lock-frames=60,", Rules(hold=False, lock_frames=60)),
        ("retro,hard_drop=true", PRESETS["retro"].changed({"hard_drop": True})),
    ],
)
def test_rules_are_read_as_people_type_them(text, rules):
    assert Rules.parse(text) == rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modren", "unknown preset 'modren'; use modern, league, retro, classic"),
        ("modern,colour=red", "unknown rules option 'colour'; use shapes, rotation, "),
        ("attack=huge", "attack cannot be 'huge'; use guideline, multiplier, surge, lines"),
        ("previews=6", "previews cannot be 6; use 0 to 5"),
        ("previews=-1", "use 0 to 5"),
        ("previews=on", "use 0 to 5"),
        ("hold=1", "use false, true"),
        ("modern,hold", "use false, true"),
        ("retro,rotation=srs", "retro shapes need rotation=one_way"),
        ("classic,spins=t_spin", "and spins=none"),
    ],
)
def test_bad_rules_are_refused_with_the_valid_choices(text, message):
    with pytest.raises(RulesError, match=message):
        Rules.parse(text)


@pytest.mark.parametrize("value", [1.0, True, None, [1], "1" * 5000, "\x1b[2J"], ids=type)
def test_a_value_of_the_wrong_type_gets_one_short_safe_line(value):
    with pytest.raises(RulesError) as refusal:
        Rules.from_data({"previews": value})
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 100


@given(any_rules)
def test_rules_survive_being_written_as_text_and_as_data(rules):
    assert Rules.parse(str(rules)) == rules == Rules.from_data(rules.to_data())


@given(st.lists(st.sampled_from([*OPTIONS, *PRESETS, *",,==", "3", "on", *"²٣\x1bİ -"])))
def test_any_text_is_either_rules_or_a_printable_refusal(words):
    try:
        outcome = Rules.parse("".join(words))
    except RulesError as refusal:
        outcome = refusal
    assert str(outcome).isprintable()


def test_the_defaults_which_saved_files_leave_out_never_change():
    assert Rules().to_data() == {}
    assert [getattr(Rules(), option) for option in OPTIONS] == [
        *("guideline", "srs+", "bag", 5, True, True, True, "versus", "delay", 30, 15),
        *("instant", "t_spin", "guideline", "guideline", 20, 8, 180, "block_out"),
        *(0, 0, 0, 0, 0),
        *("low", False, 0, 0),
    ]


@pytest.mark.parametrize("text", ["dig_rows=1", "goal_lines=1", "goal_seconds=1", "losing=never"])
def test_goals_and_endless_play_are_solo_only(text):
    assert Rules.parse(text).solo_only
    assert not any(rules.solo_only for rules in PRESETS.values())


@pytest.mark.parametrize("values", [(9, 0), (401, 0), (100, -1), (100, 13)])
def test_a_handicap_out_of_range_is_refused(values):
    with pytest.raises(RulesError, match="10 to 400%"):
        Handicap(*values)


@pytest.mark.parametrize("option", OPTIONS)
def test_the_rules_page_gives_each_options_values_in_every_preset(option):
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    values = [str(getattr(rules, option)).lower() for rules in PRESETS.values()]
    assert " | ".join([f"| `{option}`", allowed(option), *values]) + " |" in page


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (FIRST_LEAGUE, "league, low spawn, no clutch, no double cancelling"),
        (
            FIRST_LEAGUE | {"attack": "multiplier"},
            "league, multiplier attacks, low spawn, no clutch, no double cancelling",
        ),
        (
            {"spawn": "high", "clutch": True, "opener_pieces": 1, "garbage_messiness": 30},
            "modern, high spawn, clutch, double cancelling for 1 piece, garbage 30% messy",
        ),
    ],
)
def test_how_pieces_appear_and_cancel_does_not_change_the_name_of_rules(data, words):
    assert rules_in_words(Rules.from_data(data)) == words

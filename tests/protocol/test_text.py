import unicodedata

import pytest
import wcwidth
from hypothesis import given
from hypothesis import strategies as st

from twinwell_protocol.text import _SIMPLE, clean, clusters, columns, cut, name_key, tidy

AWKWARD = "ae \t\n\x1b[]0;m\x07\x9b\u0301\u0344\u200d\u202e\u2028\ud800\ufe0f\u1100\u1161名🎉"
DIRECTIONS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
texts = st.text(st.sampled_from(AWKWARD) | st.integers(0, 0x10FFFF).map(chr), max_size=30)


@pytest.mark.parametrize("text", ["Zoë", "ゆき 雪", "안녕", "🎉 gg", "Ñandú", "مرحبا", "สวัสดี"])
def test_real_text_is_left_alone(text):
    assert tidy(text) == text


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x1b]52;c;c2VjcmV0\x07a\x1b]8;;link\x1b\\b", "ab"),
        ("\x1b\x1b[0m[2J", "[2J"),
        ("a\x00\x07\x08\x7f\x9bb", "ab"),
        ("one\r\ntwo\u2028three\u3000", "one  two three "),
        ("\u202eevil\u2066\u200f", "evil"),
        ("a\u200b\u200d\ufeff\u00ad\u3164\u2800b", "ab"),
        ("a\ufe0f\U000e0067b 名\U000e0067", "ab 名"),
        ("e\u0301", "é"),
        ("x" + "\u0301" * 50, "x" + "\u0301" * 3),
        ("\u0301a \u0301", "a "),
        ("\udcff\ue000", ""),
    ],
    ids=ascii,
)
def test_all_that_could_steer_a_terminal_or_hide_goes(text, cleaned):
    assert clean(text) == cleaned


@given(texts)
def test_tidy_text_is_safe_and_stays_as_it_is(text):
    tidied = tidy(text)
    assert not {unicodedata.category(c) for c in tidied} & {"Cc", "Cs", "Zl", "Zp"}
    assert not set(tidied) & set(DIRECTIONS)
    assert tidy(tidied) == tidied
    assert not tidied or columns(tidied[0])


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ann", " aNN "), ("Zoë", "ZOE\u0308"), ("ann", "ＡＮＮ"), ("ｶﾞ", "ガ"), ("Straße", "STRASSE")],
)
def test_names_that_differ_only_by_case_or_form_have_one_key(one, other):
    assert name_key(one) == name_key(other)


def test_an_accent_makes_a_different_name():
    assert name_key("Zoe") != name_key("Zoë")


@pytest.mark.parametrize(("text", "width"), [("ann", 3), ("ゆき", 4), ("x\u0301", 1), ("🎉!", 3)])
def test_text_is_measured_in_columns(text, width):
    assert columns(text) == width


@given(texts.map(clean), st.integers(0, 20))
def test_a_cut_keeps_all_that_fits(text, width):
    kept = cut(text, width)
    assert text.startswith(kept)
    assert columns(kept) <= width
    whole, part = list(clusters(text)), list(clusters(kept))
    assert part == whole[: len(part)]
    assert kept == text or columns(kept) + whole[len(part)][1] > width


def test_the_characters_that_need_no_tables_are_as_the_tables_and_full_cleaning_have_them():
    simple = [each for each in map(chr, range(0x3000)) if _SIMPLE.fullmatch(each)]
    line = "".join(simple)
    assert set("│╭█░·←►●★…×▲éЯλ") < set(simple)
    assert list(wcwidth.iter_graphemes(line)) == simple
    assert {wcwidth.wcswidth(each) for each in simple} == {1}
    assert clean(f"{line}名") == f"{line}名"  # which takes the long way

"""Spelling survives in every script, and the names that players hold stay theirs."""

import re
import unicodedata
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcwidth

from twinwell_protocol import checks
from twinwell_protocol.text import clean, clusters, cut, name_key, tidy

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
FAMILY = "👨\u200d👩\u200d👧\u200d👦"
WORDS = [
    *("नमस्ते", "सीता", "र्\u200dया", "น้ำที่", "ကျော်", "လျှော့", "བསྒྲུབས", "ཧྐྵྨླྺྼྻྂ", "Nguyễn"),
    *("می\u200cخواهم", "ශ්\u200dරී", "അവന്\u200d", "ស្ត្រី", "ஸ்ரீ", "ᠬᠠᠷ\u180eᠠ", "葛\U000e0100"),
    *("🇮🇳", SCOTLAND, FAMILY, "👍🏽", "❤\ufe0f", "1\ufe0f\u20e3", "🏳\ufe0f\u200d🌈"),
]
HIDDEN = "\u200b\u200c\u200d\u2060\ufe0f\u034f\u00ad\u180e\u3164\U000e0067\U000e0100"
letters = st.sampled_from(sorted(set("".join(WORDS) + HIDDEN + " aE\u0301\u0323")))
texts = st.text(letters | st.characters(), max_size=12)


def released_tidy(text):
    """How the first release stored a name."""
    text = re.sub("[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0f]", "", text)
    text = re.sub("[\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]", "", re.sub(r"\s", " ", text))
    text = "".join(c for c in text if unicodedata.category(c) not in {"Cc", "Cf", "Cs", "Co"})
    kept, marks = "", 3
    for c in unicodedata.normalize("NFC", text):
        marks = 3 if c == " " else 0 if c < "\u0300" or wcwidth(c) > 0 else marks + 1
        kept += c * (marks <= 3)
    return " ".join(unicodedata.normalize("NFC", kept).split())


def released_key(text):
    folded = unicodedata.normalize("NFKC", released_tidy(text)).casefold()
    return unicodedata.normalize("NFKC", folded)


@pytest.mark.parametrize("word", WORDS)
def test_a_word_is_kept_as_chat_and_as_a_name_and_keeps_its_released_key(word):
    assert checks.chat_line(word) == checks.player_name(word) == checks.room_name(word) == word
    assert name_key(word) == released_key(word)


@given(st.lists(st.sampled_from([*WORDS, " "]), max_size=5).map("".join))
def test_text_cleaned_after_every_key_equals_text_cleaned_once(text):
    assert list(accumulate(text, lambda so_far, key: clean(so_far + key), initial=""))[-1] == text


@pytest.mark.parametrize("cluster", ["सी", "🇮🇳", SCOTLAND, FAMILY, "👍🏽", "❤\ufe0f"])
def test_a_cluster_is_measured_and_cut_as_one(cluster):
    assert list(clusters(cluster * 2)) == [(cluster, 2)] * 2
    assert cut(cluster * 2, 3) == cluster


@given(texts.map(clean))
def test_clusters_make_up_the_text_and_each_has_a_cell(text):
    assert "".join(cluster for cluster, _ in clusters(text)) == text
    assert all(width >= 1 for _, width in clusters(text))


@given(texts.map(released_tidy))
def test_a_name_that_the_release_stored_is_unchanged_and_so_is_its_key(name):
    assert tidy(name) == name
    assert name_key(name) == released_key(name)


def test_a_name_that_fitted_before_vowel_signs_had_cells_still_fits():
    assert checks.player_name("सीता" * 8) == "सीता" * 8
    with pytest.raises(ValueError, match="1 to 16 columns"):
        checks.player_name("सीता" * 9)


@given(st.sampled_from(["ann", *WORDS]), st.sampled_from(HIDDEN), st.integers(0, 8))
def test_an_invisible_character_makes_no_new_name(name, hidden, at):
    assert name_key(tidy(name[:at] + hidden + name[at:])) == name_key(name)


@pytest.mark.parametrize("check", [checks.player_name, checks.room_name, checks.chat_line])
def test_far_too_much_text_is_refused_though_it_would_clean_to_little(check):
    with pytest.raises(ValueError, match=r"at most|1 to"):
        check("a" + "\u0301\u0323" * 2000)


@pytest.mark.parametrize("name", ["\u200d", "\u0600", "🏽", FAMILY * 10])
def test_a_name_of_nothing_or_of_too_many_characters_is_refused(name):
    with pytest.raises(ValueError, match="1 to 16 columns"):
        checks.player_name(name)

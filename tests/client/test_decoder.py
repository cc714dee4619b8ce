import pytest
from hypothesis import given
from hypothesis import strategies as st

from twinwell_client.cells.keys import Key, Paste, Phase
from twinwell_client.terminal.decoder import KeyDecoder, Report

REPEAT, RELEASE = Phase.REPEAT, Phase.RELEASE
CASES = {
    "\x1b[D": Key("left"),
    "\x1bOD": Key("left"),
    "\x1b[1;1:1D": Key("left"),
    "\x1b[1;1:2D": Key("left", phase=REPEAT),
    "\x1b[1;129:3D": Key("left", phase=RELEASE),  # Num Lock
    "\x1b[1;2C": Key("right", "shift+"),
    "\x1b[d": Key("left", "shift+"),
    "\x1b[57417;129u": Key("left", place="keypad_4"),
    "\x1b[57403;129;52u": Key("left", text="4", place="keypad_4"),  # with Num Lock
    "\x1bOt": Key("left", text="4", place="keypad_4"),
    "\x1b[[C": Key("f3"),  # the Linux console
    "\x1b[3$": Key("delete", "shift+"),  # rxvt
    "\x1bOd": Key("left", "ctrl+"),
    "\x1bO2P": Key("f1", "shift+"),
    "\x1b[M": None,  # F1 on some BSD consoles, and not Enter
    "\x1b\r": Key("enter", "alt+"),
    "\x8d": Key("enter", "alt+"),
    "\x1b[27;3;13~": Key("enter", "alt+"),
    "\x1b1": Key("1", "alt+"),
    "\x1b[": Key("[", "alt+"),
    "\x1bO": Key("o", "alt+"),
    "\x1b\x03": Key("c", "ctrl+alt+"),
    "\x1b\x1b[D": Key("left", "alt+"),
    "\x1b[99;9u": Key("c", "super+"),
    "\x00": Key("space", "ctrl+"),
    "\x1b[39::119;;39u": Key("w", text="'"),  # Hebrew
    "\x1b[59::113;;59u": Key("q", text=";"),  # Greek
    "\x1b[44::119;;44u": Key(",", text=","),  # Dvorak
    "\x1b[305::105;65;73u": Key("ı", text="I"),  # Turkish, with Caps Lock
    "ผ": Key("z", text="ผ"),
    "ｚ": Key("z", text="ｚ"),
    "٥": Key("5", text="٥"),
    "\x1b[2;3R": Report.WIDE_SYMBOLS,
    "\x1b[2;2R": None,
    "\x1b[1;2R": Key("f3", "shift+"),
    "\x1b[6~": Key("pagedown"),
    "\x1b[Z": Key("tab", "shift+"),
    "z": Key("z", text="z"),
    "Z": Key("z", text="Z"),
    "я": Key("z", text="я"),
    "Ч": Key("x", text="Ч"),
    "ζ": Key("z", text="ζ"),
    "\x1b[122;;122u": Key("z", text="z"),
    "\x1b[122:90;65:1;90u": Key("z", text="Z"),  # Caps Lock
    "\x1b[122;65:3u": Key("z", text="Z", phase=RELEASE),
    "\x1b[1103::122;u": Key("z", text="я"),
    "\x1b[1103;1:1;1103u": Key("z", text="я"),
    "\x1b[1386::122u": Key("z", text="ժ"),  # a layout that only the terminal knows
    "\x1b[121::122;;121u": Key("y", text="y"),  # German: a Latin letter is itself
    "\x1b[47:63;2;63u": Key("/", text="?"),
    "\x1b[32;;32u": Key("space", text=" "),
    "\x1b[27u": Key("escape"),
    "\x1b[13;1:3u": Key("enter", phase=RELEASE),
    "\r": Key("enter"),
    "\x7f": Key("backspace"),
    "\x03": Key("c", "ctrl+"),
    "\x1b[99;5u": Key("c", "ctrl+"),
    "\x1b[1089::99;5u": Key("c", "ctrl+"),
    "\x1b[57441;2:3u": Key("shift", phase=RELEASE, place="left_shift"),
    "\x1b[57448;5u": Key("ctrl", place="right_ctrl"),
    "\x1b[57358u": None,  # Caps Lock itself
    "\x1b[O": Report.FOCUS_LOST,
    "\x1b[I": None,
    "\x1b[?31u": Report.KEY_RELEASE,
    "\x1b[?1u": None,  # flags without releases
    "\x1b[?2026;2$y": Report.SYNCHRONIZED_OUTPUT,
    "\x1b[?2026;0$y": None,
    "\x1b[?62;4c": Report.ANSWERED,
    "\x1b[200~ z\x1b[D\x03\x1b[201~": Paste(" z\x1b[D\x03"),
}


def decoded(pieces):
    decoder = KeyDecoder()
    return [event for piece in pieces for event in decoder.feed(piece)] + decoder.flush()


@pytest.mark.parametrize(("sent", "event"), CASES.items(), ids=map(ascii, CASES))
def test_a_sequence_decodes_the_same_whole_and_a_character_at_a_time(sent, event):
    assert decoded([sent]) == decoded(sent) == ([event] if event else [])


def test_escape_is_a_key_only_once_nothing_follows_it():
    decoder = KeyDecoder()
    assert (decoder.feed("\x1b"), decoder.patience) == ([], 0.025)
    assert decoder.flush() == [Key("escape")]
    assert decoder.feed("\x1b[Dx") == [Key("left"), Key("x", text="x")]


KEYS = [
    sent
    for sent, event in CASES.items()
    if isinstance(event, Key) and sent[1:2] in "[O" and sent[2:]
]


@given(st.characters() | st.sampled_from([*map(chr, range(128)), *KEYS]), st.booleans())
def test_a_chord_is_one_key_with_alt_and_is_never_read_as_escape(key, whole):
    [chord] = decoded(["\x1b" + key] if whole else "\x1b" + key)
    assert "alt+" in chord.modifiers
    assert not chord.text


def test_the_linux_console_sends_shift_tab_as_others_send_alt_tab():
    keys = [KeyDecoder(term).feed("\x1b\t") for term in ("linux", "xterm")]
    assert keys == [[Key("tab", "shift+")], [Key("tab", "alt+")]]


def test_a_paste_whose_end_never_comes_does_not_swallow_the_keys_after_it():
    decoder = KeyDecoder()
    assert (decoder.feed("\x1b[200~abc"), decoder.patience) == ([], 1)
    assert decoder.flush() + decoder.feed("\x03") == [Paste("abc"), Key("c", "ctrl+")]


def test_an_endless_paste_or_sequence_takes_bounded_memory():
    for start, filler, end in (("\x1b[200~", "x", "\x1b[201~"), ("\x1b[", "1", "u")):
        decoder = KeyDecoder()
        assert decoder.feed(start) == []
        for _ in range(100):
            assert decoder.feed(filler * 4096) == []
            assert sum(len(v) for v in vars(decoder).values() if v) < 140_000
        assert decoder.feed(end + "z")[-1] == Key("z", text="z")


fragments = st.sampled_from([*CASES, "\x1b", "\x1b[", ";", ":", "u", "~", "9" * 12, "55296", "?"])


@given(st.lists(fragments | st.text(max_size=3), max_size=15), st.integers(1, 7))
def test_any_input_decodes_the_same_however_it_is_cut(parts, size):
    text = "".join(parts)
    assert decoded([text]) == decoded([text[at : at + size] for at in range(0, len(text), size)])

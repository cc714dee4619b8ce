import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from twinwell_client.terminal.decoder import KeyDecoder, Report
from twinwell_client.terminal.keys import Key, Paste, Phase
from twinwell_client.terminal.system import from_key_press

REPEAT, RELEASE = Phase.REPEAT, Phase.RELEASE
CASES = {
    "\x1b[D": Key("left"),
    "\x1bOD": Key("left"),
    "\x1b[1;1:1D": Key("left"),
    "\x1b[1;1:2D": Key("left", phase=REPEAT),
    "\x1b[1;129:3D": Key("left", phase=RELEASE),  # Num Lock
    "\x1b[1;2C": Key("right", "shift+"),
    "\x1b[d": Key("left", "shift+"),
    "\x1b[57417;129u": Key("left"),  # the keypad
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
    "\x1b[3612::122u": Key("z", text="ผ"),  # a layout that only the terminal knows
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
    "\x1b[57441;2:3u": Key("shift", phase=RELEASE),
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
    assert decoder.feed("\x1b\x1b[Dx") == [Key("escape"), Key("left"), Key("x", text="x")]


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
            assert sum(len(v) for v in vars(decoder).values() if v) < 5000
        assert decoder.feed(end + "z")[-1] == Key("z", text="z")


fragments = st.sampled_from([*CASES, "\x1b", "\x1b[", ";", ":", "u", "~", "9" * 12, "55296", "?"])


@given(st.lists(fragments | st.text(max_size=3), max_size=15), st.integers(1, 7))
def test_any_input_decodes_the_same_however_it_is_cut(parts, size):
    text = "".join(parts)
    assert decoded([text]) == decoded([text[at : at + size] for at in range(0, len(text), size)])


def test_the_windows_consoles_key_presses_get_the_same_names():
    presses = [
        KeyPress(Keys.ShiftLeft),
        KeyPress(Keys.ControlC),
        KeyPress(Keys.Enter),
        KeyPress("Z"),
    ]
    assert [from_key_press(press).name for press in presses] == [
        "shift+left",
        "ctrl+c",
        "enter",
        "z",
    ]

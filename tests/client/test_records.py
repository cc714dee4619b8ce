"""Windows' key records, from the console or as win32-input-mode."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from twinwell_client.cells.keys import Key, Phase
from twinwell_client.terminal import macos
from twinwell_client.terminal.decoder import KeyDecoder
from twinwell_client.terminal.records import Record, RecordReader

ALT, ALT_GR, CTRL, SHIFT, NUM_LOCK, ENHANCED = 2, 9, 8, 0x10, 0x20, 0x100


@pytest.mark.parametrize(
    ("code", "scan", "character", "state", "key"),
    [
        (0x25, 75, "\0", ENHANCED | SHIFT, Key("left", "shift+")),
        (0x25, 75, "\0", ENHANCED | ALT, Key("left", "alt+")),
        (0x25, 75, "\0", 0, Key("left", place="keypad_4")),
        (0x64, 75, "4", NUM_LOCK, Key("left", text="4", place="keypad_4")),
        (0x0D, 28, "\r", ALT, Key("enter", "alt+")),
        (0x43, 46, "\x03", CTRL, Key("c", "ctrl+")),
        (0x42, 48, "b", ALT, Key("b", "alt+")),
        (0x51, 16, "@", ALT_GR, Key("@", text="@")),
        (0x5A, 44, "з", 0, Key("z", text="з")),
        (0x57, 17, "'", 0, Key("w", text="'")),
        (0x35, 6, "5", SHIFT, Key("5", text="5")),
        (0x10, 0x36, "\0", SHIFT, Key("shift", place="right_shift")),
        (0x11, 29, "\0", CTRL, Key("ctrl", place="left_ctrl")),
        (0x72, 61, "\0", 0, Key("f3")),
    ],
)
def test_a_record_is_the_same_key_as_elsewhere_down_repeated_and_up(
    code, scan, character, state, key
):
    down, reader = Record(code, scan, ord(character), True, state), RecordReader()
    up = down._replace(down=False, character=0, state=state & ENHANCED)
    assert [reader.keys([each]) for each in (down, down, up, up)] == [
        *([key._replace(phase=phase)] for phase in Phase),
        [],
    ]


def test_text_beyond_one_unit_of_utf16_is_put_together_across_reads():
    reader = RecordReader()
    halves = [[Record(0, 0, unit, down, 0) for down in (True, False)] for unit in (0xD83D, 0xDE42)]
    assert list(map(reader.text, halves)) == ["", "🙂"]


def test_fields_that_a_sequence_omits_are_zero():
    assert KeyDecoder().feed("\x1b[37;;;1_\x1b[37_\x1b[0;0;99999;1_") == [
        Record(37, 0, 0, True, 0),
        Record(37, 0, 0, False, 0),
    ]


numbers = st.integers(0, 0xFF) | st.integers(0, 0xFFFF)


@given(st.lists(st.builds(Record, numbers, numbers, numbers, st.booleans(), numbers)))
def test_no_records_give_a_release_of_a_key_that_was_not_pressed(records):
    reader, down = RecordReader(), []
    for key in (key for record in records for key in reader.keys([record])):
        if key.phase is Phase.PRESS:
            down.append(key.base)
        elif key.phase is Phase.RELEASE:
            assert key.base in down
            down.remove(key.base)


def test_macos_is_asked_by_its_own_key_codes():
    codes = [macos.MacKeys.codes(None, base) for base in ("left", "z", "k", "m", "space", "é")]
    assert codes == [[123], [6], [40], [46], [49], []]

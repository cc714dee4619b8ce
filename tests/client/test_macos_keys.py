"""The codes are the `kVK_` constants of Apple's Events.h."""

import pytest

from twinwell_client.cells.keys import typed
from twinwell_client.terminal.macos import MacKeys


def codes(base):
    return MacKeys.codes(None, base)


@pytest.mark.parametrize(
    ("base", "main", "keypad"),
    [
        ("0", 0x1D, 0x52),
        ("4", 0x15, 0x56),
        ("7", 0x1A, 0x59),
        ("8", 0x1C, 0x5B),
        ("9", 0x19, 0x5C),
        (".", 0x2F, 0x41),
        ("*", 0x1C, 0x43),
        ("+", 0x18, 0x45),
        ("/", 0x2C, 0x4B),
        ("-", 0x1B, 0x4E),
        ("=", 0x18, 0x51),
        ("enter", 0x24, 0x4C),
    ],
)
def test_what_two_keys_type_is_looked_for_at_both(base, main, keypad):
    assert codes(base) == [main, keypad]


def test_a_shifted_character_is_looked_for_at_its_key():
    for shifted, plain in zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True):
        assert codes(typed(shifted).base)[0] == codes(plain)[0]


def test_function_keys_are_found():
    assert [codes(base) for base in ("f1", "f5", "f12")] == [[0x7A], [0x60], [0x6F]]

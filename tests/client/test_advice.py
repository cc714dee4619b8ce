from twinwell_client.drawing.guide import keyboard_mode, taps_advice
from twinwell_client.terminal.base import Source


def test_no_terminal_is_suggested_without_what_would_hide_its_releases():
    _, _, condition = keyboard_mode(False, Source(), "").partition("kitty")
    assert all(name in condition for name in ("tmux", "screen", "mosh"))
    assert "kitty" not in taps_advice("")

"""A gamepad in real Chromium. The pad is a stand-in for `navigator.getGamepads`."""

from tests.support.phone import GAMEPAD, LEFT, UP, A, B, Phone, piece, press_pad, set_pad
from tests.support.terminal import Terminal
from tests.support.typist import PLAIN, top_out


def test_a_round_by_gamepad_with_the_pad_pulled_out_and_put_back(join, server):
    pat = join("pads", "pat", kind=Phone, script=GAMEPAD)
    pat.run("plugIn(); pad.buttons[1].pressed = true; polled()")  # the press that wakes a pad
    set_pad(pat, B, down=False)
    pat.wait_for("Room pads", "A ready")
    flags = "--name=kim", "--ready", "--password", server.password
    with Terminal(f"{server.address}/pads", *flags, env=PLAIN) as kim:
        pat.wait_for("kim")
        press_pad(pat, A)
        pat.wait_until(lambda: not pat.buttons, "the touch buttons to go")
        assert piece(pat).placed == 0
        press_pad(pat, B)
        assert piece(pat).facing == 1
        pat.run("pad.axes[0] = 0.3; polled()")
        assert piece(pat).left >= 3
        pat.run("pad.axes[0] = 0.9; polled()")
        pat.wait_until(lambda: piece(pat).right == 9)
        pat.run("pad.axes[0] = 0; polled()")
        set_pad(pat, LEFT, down=True)
        pat.wait_until(lambda: piece(pat).left == 0)

        pat.run("pad = null; polled()")
        pat.run("plugIn(); polled()")
        press_pad(pat, UP)
        first = piece(pat)
        pat.wait_until(lambda: piece(pat).low < first.low, "time to pass")
        assert (piece(pat).placed, piece(pat).left) == (1, first.left)
        assert first.left >= 3

        top_out(kim, "YOU LOSE")
        pat.wait_for("YOU WIN", "A play again", "Start menu")
        assert "touch" not in kim.text

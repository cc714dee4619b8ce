"""The well is readable whatever the terminal and its palette."""

import re

import pytest

from twinwell_client.cells.canvas import Canvas, Style
from twinwell_client.cells.painter import Painter
from twinwell_client.drawing import theme as themes
from twinwell_client.terminal.abilities import detect_depth


@pytest.mark.parametrize(
    ("variables", "depth"),
    [
        ("", "256"),
        ("NO_COLOR=1 COLORTERM=truecolor", "none"),
        ("TERM=vt220", "none"),
        ("TERM=xterm-mono", "none"),
        ("COLORTERM=24bit", "truecolor"),
        ("TERM=vte-256color", "256"),
        ("TERM=screen COLORTERM=truecolor", "256"),
        ("TERM=xterm-256color STY=1.pts COLORTERM=truecolor", "256"),
        ("TERM=screen-256color TMUX=a COLORTERM=truecolor", "truecolor"),
        ("TERM=screen XTERM_VERSION=379", "16"),
        ("TERM=xterm XTERM_VERSION=379", "256"),
        ("TERM=linux", "16"),
        ("TERM=linux COLORTERM=truecolor", "16"),
        ("TERM=screen.linux", "16"),
        ("TERM=rxvt-unicode", "16"),
        ("TERM=rxvt-16color", "16"),
    ],
)
def test_the_depth_is_read_from_the_environment(variables, depth):
    assert detect_depth(dict(each.split("=") for each in variables.split())) == depth


@pytest.mark.parametrize("name", ["night", "day", "colorblind"])
def test_with_few_colours_everything_shows_without_the_bright_ones(name):
    theme = themes.Theme(name, "16")
    codes = [*"IOTSZJLG", *themes.GHOSTS.values(), themes.DEAD, themes.RETRO_FULL]
    blocks = [theme.block(code, 1)[0] for code in codes]
    styles = [each for each in vars(theme).values() if isinstance(each, Style)]
    texts = [("a", style) for style in (*styles, *theme.pieces.values(), theme.filled("warn"))]
    empty = theme.block(themes.EMPTY, 1)[0][1].background
    for text, (front, back, attributes) in blocks + texts:
        assert int(front) in range(30, 38)
        assert int(back) in range(40, 48)
        assert (front, attributes) != ("30", "1")  # which is bright black too
        assert back != empty if text == " " else int(front) + 10 != int(back)


@pytest.mark.parametrize(
    ("encoding", "painted"),
    [("ascii", "|o???"), ("iso8859-1", "|ö???"), ("koi8-r", "|oя??"), ("euc_jp", "|ö?日")],
)
def test_without_unicode_a_terminal_still_gets_the_letters_that_it_has(encoding, painted):
    canvas, painter = Canvas(5, 1), Painter()
    canvas.text(0, 0, "│öя日", Style())
    painter.unicode, painter.encoding = False, encoding
    assert re.sub(r"\x1b\[[\d;]*.", "", painter.paint(canvas.rows(Style()))) == painted

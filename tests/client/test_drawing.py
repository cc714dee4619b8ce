import itertools
from random import Random

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.arenas import arena, arena_scene, view_of
from tests.support.replays import golden
from tests.support.wells import press, well_of
from twinwell_client.cells.canvas import Canvas, Style, Window, cells, wrap
from twinwell_client.cells.colors import DEPTHS
from twinwell_client.cells.painter import Painter
from twinwell_client.cells.scene import Compositor
from twinwell_client.drawing.arena import lay_out
from twinwell_client.drawing.layout import ASIDE_WIDTH
from twinwell_client.drawing.panel import versus_figures
from twinwell_client.drawing.playback import Playback
from twinwell_client.drawing.theme import Theme
from twinwell_client.replays.timeline import Timeline
from twinwell_engine import Garbage


def shown(*frames, size=(80, 24)):
    screen = pyte.Screen(*size)
    pyte.Stream(screen).feed("\x1b[?7l" + "".join(frames))
    return [[screen.buffer[y][x] for x in range(size[0])] for y in range(size[1])]


@pytest.mark.parametrize("depth", DEPTHS)
def test_painting_only_the_changes_gives_the_same_screen_as_painting_it_all(depth):
    theme, painter, frames = Theme("night", depth), Painter(), []
    playback = Playback(Timeline(golden("modern")), 0)
    compositor = Compositor(Window(80, 24), theme.text)
    for frame in range(0, 900, 11):
        playback.play_to(frame)
        aside = [cells("日本語é"[frame % 4 :], theme.text)]
        picture = compositor.compose(playback.scene(compositor.window, theme, aside))
        frames.append(painter.paint(picture.rows))
    assert shown(*frames) == shown(Painter().paint(picture.rows))
    assert painter.paint([row[:] for row in picture.rows]) == ""


@pytest.mark.parametrize("emoji", ["👍🏽", "👨\u200d👩\u200d👧"])
def test_an_emoji_that_a_terminal_draws_as_its_parts_leaves_none_of_them_behind(emoji):
    painter, blank = Painter(), cells(" " * 12, Style())
    frames = [painter.paint([row]) for row in (blank, cells(emoji, Style()) + blank[2:], blank)]
    in_parts = "".join(frames).replace(emoji, "日" * len(emoji.replace("\u200d", "")))
    assert shown(in_parts, size=(12, 1)) == shown(frames[0], size=(12, 1))


@pytest.mark.parametrize("size", [(80, 24), (120, 35), (120, 50)])
def test_redrawing_just_the_piece_gives_the_same_screen_in_few_bytes(size):
    theme, painter = Theme("night", "256"), Painter()
    view = view_of(well_of("GGG...GGGG", "T"))
    compositor = Compositor(Window(*size), theme.text)
    frames = []
    for key in ["", *Random(1).choices("LRTZD", k=30)]:
        press(view.track.well, key)
        frames.append(painter.paint(compositor.compose(arena_scene(view, (), theme, size)).rows))
    whole = Painter().paint(arena(view, theme=theme, size=size).rows)
    assert shown(*frames, size=size) == shown(whole, size=size)
    assert len("".join(frames[1:]).encode()) / 30 < 200 * size[1] / 24 * 2


texts = st.text(
    st.sampled_from("a é\u0301日🙂\x1b\x9b\n\u202e\u200d[") | st.characters(), max_size=14
)


@given(st.lists(st.tuples(st.integers(-8, 14), texts), max_size=6))
def test_any_text_anywhere_leaves_whole_characters_and_nothing_that_steers(puts):
    canvas = Canvas(12, 1)
    for x, text in puts:
        canvas.text(x, 0, text, Style())
    [row] = canvas.rows(Style())
    redrawn = [text for text, _ in cells("".join(text for text, _ in row), Style())]
    assert len(redrawn) == len(row) == 12
    assert not set("".join(text for text, _ in row)) & set("\x1b\x9b\n\u202e\u200d")


@given(texts, st.integers(2, 8))
def test_wrapping_loses_no_character_and_splits_none(text, width):
    row = cells(text, Style())
    lines = wrap(row, width)
    assert all(len(line) <= width and (not line or line[0][0]) for line in lines)
    assert [c for line in lines for c in line if c[0] != " "] == [c for c in row if c[0] != " "]


@pytest.mark.parametrize(
    ("name", "depth"), list(itertools.product(["night", "day", "colorblind"], DEPTHS))
)
def test_every_theme_tells_pieces_garbage_and_the_empty_well_apart(name, depth):
    theme = Theme(name, depth)
    patterned = name == "colorblind" or depth == "none"
    looks = [
        [c[0] if patterned else (c[0] == ":", c[1].background) for c in theme.block(code, 1)]
        for code in "IOTSZJLG."
    ]
    assert len(set(map(tuple, looks))) == 9


def test_the_meter_is_as_high_as_the_garbage_on_its_way():
    well = well_of()
    well.advance(0, Garbage(1, 1, 3, 0))
    assert str(arena(view_of(well))).count("▌") == 3


def test_the_ghost_can_be_turned_off():
    view = view_of(well_of(pieces="OO"))
    assert str(arena(view)).count("░░") == 4
    assert "░" not in str(arena(view, theme=Theme("night", "none", ghost=False)))


def test_retro_shows_a_dark_red_stack_and_a_full_row_in_bright_red():
    theme, view = (
        Theme("night", "truecolor"),
        view_of(well_of("IIII....II TTTT.TTTTT", "I", "retro")),
    )
    press(view.track.well, "D" * 18)
    view.track.well.advance(30)
    view.figures = versus_figures(view.track)
    canvas = arena(view, theme=theme)
    x = lay_out(80, 24, 0, ()).x + ASIDE_WIDTH + 1
    assert [canvas.rows[y][x][1].background for y in (21, 22)] == [
        "48;2;255;42;42",
        "48;2;139;21;21",
    ]
    assert "Point=0" in str(canvas)


def test_classic_draws_the_piece_a_row_low_so_that_it_is_seen_to_touch():
    well = well_of(pieces="O", rules="classic")
    press(well, "D" * 17)
    assert min(y for _, y in well.piece.cells) == 1
    assert "[][]" in str(arena(view_of(well))).splitlines()[22]

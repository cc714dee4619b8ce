import itertools
from random import Random

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.replays import golden
from tests.support.wells import press, well_of
from twinwell_client.drawing.arena import draw_arena, lay_out
from twinwell_client.drawing.effects import Effects
from twinwell_client.drawing.panel import ASIDE_WIDTH, WellView, versus_figures
from twinwell_client.drawing.playback import Playback
from twinwell_client.drawing.theme import Theme
from twinwell_client.replays.timeline import Timeline
from twinwell_client.terminal.canvas import Canvas, Style, cells, wrap
from twinwell_client.terminal.colors import DEPTHS, detect_depth, locale_is_utf8
from twinwell_client.terminal.painter import Painter
from twinwell_engine import Garbage
from twinwell_protocol.track import Track

PLAIN = Theme("night", "none")


def shown(*frames, size=(80, 24)):
    screen = pyte.Screen(*size)
    pyte.Stream(screen).feed("\x1b[?7l" + "".join(frames))
    return [[screen.buffer[y][x] for x in range(size[0])] for y in range(size[1])]


def view_of(well, name="ada", **marks):
    return WellView(Track(well), Effects(), name, **marks)


def arena(main, others=(), theme=PLAIN, size=(80, 24)):
    canvas = Canvas(*size, theme.text)
    draw_arena(canvas, theme, main, others, [])
    return canvas


@pytest.mark.parametrize("depth", DEPTHS)
def test_painting_only_the_changes_gives_the_same_screen_as_painting_it_all(depth):
    theme, painter, frames = Theme("night", depth), Painter(), []
    playback = Playback(Timeline(golden("modern")), 0)
    for frame in range(0, 900, 11):
        playback.play_to(frame)
        canvas = Canvas(80, 24, theme.text)
        playback.draw(canvas, theme, [cells("日本語é"[frame % 4 :], theme.text)])
        frames.append(painter.paint(canvas))
    assert shown(*frames) == shown(Painter().paint(canvas))
    assert painter.paint(canvas) == ""


@pytest.mark.parametrize("size", [(80, 24), (120, 50)])
def test_redrawing_just_the_piece_gives_the_same_screen_in_few_bytes(size):
    theme, painter = Theme("night", "256"), Painter()
    view = view_of(well_of("GGG...GGGG", "T"))
    frames = [painter.paint(canvas := arena(view, theme=theme, size=size))]
    for key in Random(1).choices("LRTZD", k=30):
        press(view.track.well, key)
        frames.append(painter.paint(canvas, view.drawn.update()))
    whole = Painter().paint(arena(view, theme=theme, size=size))
    assert shown(*frames, size=size) == shown(whole, size=size)
    assert len("".join(frames[1:]).encode()) / 30 < 200 * size[1] / 24 * 2


texts = st.text(
    st.sampled_from("a é\u0301日🙂\x1b\x9b\n\u202e\u200d[") | st.characters(), max_size=14
)


@given(st.lists(st.tuples(st.integers(-8, 14), texts), max_size=6))
def test_any_text_anywhere_leaves_whole_characters_and_nothing_that_steers(puts):
    canvas = Canvas(12, 1, Style())
    for x, text in puts:
        canvas.text(x, 0, text, Style())
    [row] = canvas.rows
    redrawn = [text for text, _ in cells("".join(text for text, _ in row), Style())]
    assert len(redrawn) == len(row) == 12
    assert not set(str(canvas)) & set("\x1b\x9b\n\u202e\u200d")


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
        [c[0] if patterned else c[1].background for c in theme.block(code, 1)]
        for code in "IOTSZJLG."
    ]
    assert len(set(map(tuple, looks))) == 9


def test_the_terminals_depth_and_locale_are_read_from_the_environment():
    settings = [
        {"NO_COLOR": "1", "COLORTERM": "truecolor"},
        {"COLORTERM": "24bit"},
        {"TERM": "linux"},
        {},
    ]
    assert list(map(detect_depth, settings)) == ["none", "truecolor", "16", "256"]
    locales = [
        {"LANG": "ja_JP.utf8"},
        {},
        {"LC_ALL": "de_DE.ISO-8859-1"},
        {"LANG": "C", "LC_CTYPE": "C.UTF-8"},
    ]
    assert list(map(locale_is_utf8, locales)) == [True, True, False, False]


@pytest.mark.parametrize(
    ("size", "others", "expected"),
    [
        ((80, 24), 1, (1, 1, 1)),
        ((80, 23), 7, (1, 0, 6)),
        ((80, 24), 3, (1, 0, 3)),
        ((80, 24), 98, (1, 0, 6)),
        ((140, 46), 1, (2, 2, 1)),
        ((200, 50), 3, (2, 1, 3)),
        ((200, 50), 7, (1, 1, 7)),
        ((200, 50), 98, (2, 0, 44)),
    ],
)
def test_wells_are_as_large_as_the_window_allows(size, others, expected):
    layout = lay_out(*size, others, True)
    assert (layout.scale, layout.other_scale, len(layout.places)) == expected


def test_the_target_and_attackers_are_shown_first_when_not_all_fit():
    rivals = [view_of(well_of(), f"r{n}", target=n == 20, attacker=n == 15) for n in range(30)]
    top = str(arena(view_of(well_of()), rivals)).splitlines()[0]
    assert top.split()[1:] == ["+24", "more", "►r20", "!r15", "r0"]


def test_the_meter_is_as_high_as_the_garbage_on_its_way():
    well = well_of()
    well.advance(0, Garbage(1, 1, 3, 0))
    assert str(arena(view_of(well))).count("▌") == 3


def test_a_spin_is_called_out_for_two_seconds():
    view = view_of(well_of("GG........ G...GGGGGG GG.GGGGGGG", "T"))
    view.effects.add(press(view.track.well, "TLL_T!"), now=0)
    view.effects.age(1.9)
    assert all(words in str(arena(view)) for words in ("T-SPIN", "DOUBLE", "► 4"))
    view.effects.age(2)
    assert "SPIN" not in str(arena(view))


def test_the_ghost_and_effects_can_be_turned_off():
    view = view_of(well_of(pieces="OO"))
    view.effects.add(press(view.track.well, "!"), now=0)
    assert str(arena(view)).count("░░") == 4
    quiet = str(arena(view, theme=Theme("night", "none", ghost=False, effects=False)))
    assert (quiet.count("░░"), quiet.count("[]") - str(arena(view)).count("[]")) == (0, 4)


def test_retro_shows_a_dark_red_stack_and_a_full_row_in_bright_red():
    theme, view = (
        Theme("night", "truecolor"),
        view_of(well_of("IIII....II TTTT.TTTTT", "I", "retro")),
    )
    press(view.track.well, "D" * 18)
    view.track.well.advance(30)
    view.figures = versus_figures(view.track)
    canvas = arena(view, theme=theme)
    x = lay_out(80, 24, 0, True).x + ASIDE_WIDTH + 1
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

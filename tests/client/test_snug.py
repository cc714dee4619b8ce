"""Wells in windows that are hardly larger than they are."""

import itertools

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.arenas import PLAIN, arena, view_of
from tests.support.wells import press, well_of
from twinwell_client.cells.canvas import Window
from twinwell_client.drawing.arena import beside_main, lay_out, lay_out_with_text
from twinwell_client.drawing.effects import CallOut
from twinwell_client.drawing.guide import guide_rows, packed_guide
from twinwell_client.drawing.layout import rival_size
from twinwell_client.drawing.theme import Theme
from twinwell_client.drawing.well import overhang, well_area, well_height, well_width
from twinwell_client.drawing.windows import SNUG_SIZES
from twinwell_engine import Garbage

NIGHT = Theme("night", "truecolor")
SIZES = [(40, 23), (40, 30), (44, 24), (56, 24), (70, 24), (46, 35), (56, 45), (56, 46), (80, 50)]
windows = st.tuples(st.integers(40, 110), st.integers(23, 70))
themes = st.sampled_from([NIGHT, PLAIN, Theme("night", "256", large=False)])


def box(x, y, width, height):
    return set(itertools.product(range(x, x + width), range(y, y + height)))


def main_box(layout):
    """With its name and meter, but not its floor, which the lowest window cuts."""
    x, y, width, height = well_area(layout.well_x, layout.y, layout.scale)
    return box(x, y, width, height + 1)


def assert_apart_and_inside(boxes, size):
    whole = set().union(*boxes)
    assert len(whole) == sum(map(len, boxes))
    assert whole <= box(0, 0, *size)


def blocks_in(picture, area, theme):
    """The kinds of piece whose colours show in the area."""
    colours = {
        colour
        for x, y in box(*area)
        for colour in picture.rows[y][x][1][:2]
        if picture.rows[y][x][0] in " ▀▄█"
    }
    seen = {colour[2:] for colour in colours}
    return {kind for kind in "IOTSZJL" if theme.block(kind, 1)[0][1].background[2:] in seen}


@pytest.mark.parametrize("others", [0, 1, 2, 7, 30])
@pytest.mark.parametrize("height", [23, 24, 30, 35, 41, 46, 60])
def test_nothing_overlaps_or_leaves_the_window_at_any_width(height, others):
    for width, large in itertools.product(range(40, 111), [(), (2,), (2, 1.5)]):
        layout = lay_out(width, height, others, large)
        if not layout.columns:
            continue
        boxes = [main_box(layout), *(box(*area) for area in layout.columns[1:])]
        for x, y, size in layout.places:
            its_width, its_height = rival_size(*size)
            boxes.append(box(x, y, its_width, its_height - 1))
        assert_apart_and_inside(boxes, (width, height))
        assert min(others, 1) <= len(layout.places) <= others


@given(windows, st.integers(2, 40), themes)
def test_the_main_well_stays_as_rivals_go(size, others, theme):
    last = lay_out(*size, 1, theme.large, crowd=True)
    assert lay_out(*size, others, theme.large)[:4] == last[:4]


@pytest.mark.parametrize(("scale", "size"), SNUG_SIZES.items())
def test_a_snug_size_is_the_smallest_with_its_scale(scale, size):
    for others, wider, higher in itertools.product((0, 1, 7), range(24), range(11)):
        assert lay_out(size.width + wider, size.height + higher, others, NIGHT.large).scale >= scale
    assert lay_out(*size, 1, NIGHT.large).scale == scale
    if scale > 1:
        assert lay_out(size.width - 1, size.height, 1, NIGHT.large).scale < scale
        assert lay_out(size.width, size.height - 1, 1, NIGHT.large).scale < scale


@pytest.mark.parametrize(
    ("size", "main", "rival"),
    [((70, 24), 1, 1), ((80, 50), 2, 1), ((110, 46), 2, 1.5), ((100, 35), 1, 1)],
)
def test_spare_columns_go_to_the_rival(size, main, rival):
    layout = lay_out(*size, 1, NIGHT.large)
    assert (layout.scale, layout.places[0].size.scale) == (main, rival)


@pytest.mark.parametrize("others", [1, 9])
@pytest.mark.parametrize("size", [*SIZES, SNUG_SIZES[1]])
def test_hold_five_previews_garbage_and_the_target_are_in_sight(size, others):
    view = view_of(well_of("", "TOISZJLO"))
    press(view.track.well, "H!")
    view.track.well.advance(0, Garbage(1, 1, 3, 0))
    rivals = [view_of(well_of(), f"r{n}", target=n == others - 1) for n in range(others)]
    picture, layout = arena(view, rivals, NIGHT, size), lay_out(*size, others, NIGHT.large)
    assert blocks_in(picture, layout.columns.hold, NIGHT) == {"T"}
    assert blocks_in(picture, layout.columns.queue, NIGHT) == set("SZJLO")
    floor = picture.rows[layout.y + well_height(layout.scale)]
    assert floor[layout.well_x - overhang(layout.scale)][0] in "▌█"
    assert f"►r{others - 1}" in str(picture)
    hidden = others - len(layout.places)
    assert not hidden or (f"+{hidden}" in str(picture) and "more" in str(picture))


@pytest.mark.parametrize("others", [0, 1])
@pytest.mark.parametrize("size", SIZES)
def test_a_long_call_out_is_whole_and_off_the_well(size, others):
    view, rivals = view_of(well_of()), [view_of(well_of())] * others
    layout, before = lay_out(*size, others, NIGHT.large), arena(view, rivals, NIGHT, size)
    words = ("T-SPIN", "TRIPLE", "B2B ×3", "2 COMBO")
    view.effects.call_out = CallOut(tuple((each, "T") for each in words), 1)
    after = arena(view, rivals, NIGHT, size)
    assert all(each in str(after) for each in words)
    inside = box(layout.well_x, layout.y + 1, well_width(layout.scale), well_height(layout.scale))
    assert all(before.rows[y][x] == after.rows[y][x] for x, y in inside)


@given(windows, themes)
@example((40, 23), NIGHT)
@example((58, 24), NIGHT)
def test_advice_has_room_of_its_own(size, theme):
    layout, text = lay_out_with_text(Window(*size), theme)
    columns = layout.columns[1:] if layout.columns else ()
    assert_apart_and_inside([main_box(layout), box(*text), *(box(*x) for x in columns)], size)
    assert text.width * text.height >= 300


@given(windows, st.integers(1, 9))
def test_help_can_be_read_and_leaves_the_lower_half_of_a_live_well_in_sight(size, others):
    area = beside_main(Window(*size), NIGHT, others)
    layout = lay_out(*size, others, NIGHT.large)
    middle = layout.y + well_height(layout.scale) // 2 + 1
    assert_apart_and_inside([box(*area), {x for x in main_box(layout) if x[1] >= middle}], size)
    assert area.width >= 24


@given(st.integers(6, 60), st.integers(1, 5))
def test_keys_that_run_on_keep_to_their_room_and_end_with_the_help(width, height):
    guide = guide_rows(PLAIN, ("Space", "drop"), ("Z", "reverse"), ("C", "hold"), ("?", "help"))
    rows = packed_guide(guide, PLAIN, width, height)
    assert len(rows) <= height
    assert max(map(len, rows)) <= width
    assert "".join(text for text, _ in rows[-1]).endswith("? help")

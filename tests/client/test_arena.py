"""The rules of the arena's look, on wells that stand still."""

import itertools
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.arenas import PLAIN, arena, from_nothing, view_of
from tests.support.replays import golden
from tests.support.wells import press, well_of
from twinwell_client.cells.canvas import Window
from twinwell_client.drawing.arena import lay_out
from twinwell_client.drawing.call_outs import call_out_rows
from twinwell_client.drawing.effects import CallOut, Effects
from twinwell_client.drawing.layout import aside_width, lay_out_wide, rival_size, side_width
from twinwell_client.drawing.playback import Playback
from twinwell_client.drawing.shots import Shot, Shots
from twinwell_client.drawing.theme import LIT, Theme
from twinwell_client.drawing.well import well_height, well_width
from twinwell_client.replays.timeline import Timeline
from twinwell_engine import Garbage, Stack
from twinwell_engine.attack import Chain

NIGHT = Theme("night", "truecolor")
SIZES = [(80, 24), (120, 35), (200, 55)]
LOOKS = [
    Theme(name, depth, unicode=unicode)
    for name, depth, unicode in itertools.product(
        ["night", "day", "colorblind"], ["truecolor", "256", "16", "none"], [True, False]
    )
]
SLOT, SPIN = "GG........ G...GGGGGG GG.GGGGGGG", "TLL_T!"
windows = st.tuples(st.integers(80, 260), st.integers(23, 80))
scales = st.sampled_from([(), (2,), (2, 1.5)])


def box(x, y, width, height):
    return set(itertools.product(range(x, x + width), range(y, y + height)))


@given(windows, st.integers(1, 40), scales)
@example((107, 35), 2, (2, 1.5))
def test_the_main_well_is_the_largest_near_the_centre_and_stays_as_rivals_go(size, others, large):
    layout, duel = (lay_out_wide(*size, count, large, crowd=True) for count in (others, 1))
    assert layout[:3] == duel[:3]
    centre = layout.x + aside_width(layout.scale) + well_width(layout.scale) / 2
    assert abs(centre - size[0] / 2) <= size[0] / 8 + 1
    assert [place.size.scale for place in duel.places] == [duel.scale]
    if others > 1:
        assert all(p.size.scale < layout.scale or p.size.scale == 1 for p in layout.places)
        assert {place.x < centre for place in layout.places} == {True, False}
    assert len(layout.places) >= min(others, 7)


@given(windows, st.integers(0, 40), scales)
def test_only_a_tall_window_gives_up_the_wide_layout_and_for_a_larger_well(size, others, large):
    layout, wide = lay_out(*size, others, large), lay_out_wide(*size, others, large)
    is_tall = size[0] <= 2 * size[1] or (size[0] <= 110 and size[1] >= 46)
    assert layout == wide or (is_tall and layout.scale > wide.scale)


@pytest.mark.parametrize("height", [23, 24, 30, 35, 55])
def test_eight_players_all_show_at_every_width(height):
    shown = {
        width: len(lay_out_wide(width, height, 7, NIGHT.large).places) for width in range(80, 261)
    }
    assert shown == dict.fromkeys(shown, 7)


@given(windows, st.integers(1, 40), scales)
@example((84, 24), 7, ())
@example((90, 24), 9, ())
def test_no_well_overlaps_another_or_leaves_the_window(size, others, large):
    layout = lay_out_wide(*size, others, large)
    scale, well_x = layout.scale, layout.x + aside_width(layout.scale)
    width, height = well_width(scale) + side_width(scale) - 1, well_height(scale) + 1
    boxes = [box(well_x, layout.y, width, height)]
    boxes.append(box(well_x - side_width(scale), layout.y, side_width(scale), height // 2))
    for x, y, its_size in layout.places:
        its_width, its_height = rival_size(*its_size)
        boxes.append(box(x, y, its_width, its_height - 1))
    whole = set().union(*boxes)
    assert len(whole) == sum(map(len, boxes))
    assert whole <= box(0, 0, *size)


@pytest.mark.parametrize(
    ("size", "others", "main", "rivals"),
    [
        ((80, 24), 7, 1, [0.5] * 7),
        ((108, 35), 1, 1.5, [1.5]),
        ((120, 35), 2, 1.5, [1, 1]),
        ((138, 46), 1, 2, [2]),
        ((200, 55), 2, 2, [1.5, 1.5]),
        ((200, 55), 7, 2, [1] * 7),
        ((200, 55), 19, 2, [0.5] * 19),
    ],
)
def test_wells_are_as_large_as_the_window_allows(size, others, main, rivals):
    layout = lay_out(*size, others, NIGHT.large)
    assert (layout.scale, [place.size.scale for place in layout.places]) == (main, rivals)


def test_the_target_and_attackers_are_shown_when_not_all_fit():
    rivals = [view_of(well_of(), f"r{n}", target=n == 20, attacker=n == 15) for n in range(30)]
    shown = str(arena(view_of(well_of()), rivals))
    assert all(words in shown for words in ("►r20", "!r15", "+23 more"))


@pytest.mark.parametrize("theme", LOOKS)
def test_large_blocks_have_edges_and_differ_by_piece(theme):
    blocks = [[theme.block(code, 2, line) for line in (0, 1)] for code in "IOTSZJLG."]
    assert len({repr(block) for block in blocks}) == 9
    for top, bottom in blocks[:-1]:
        assert top != bottom
        assert top[0] != top[-1]


@pytest.mark.parametrize(("size", "lines"), [((120, 35), "▄▄████"), ((200, 55), "▄█▄█████")])
def test_a_large_meter_is_two_columns_wide_and_split_by_attack(size, lines):
    view = view_of(well_of())
    view.track.well.advance(0, Garbage(1, 1, 3, 0))
    view.track.well.advance(0, Garbage(2, 1, 1, 0))
    picture, x = arena(view, theme=NIGHT, size=size), lay_out(*size, 0, NIGHT.large).well_x - 1
    columns = ["".join(row[x + dx][0] for row in picture.rows) for dx in (0, 1)]
    bars = ["".join(mark for mark in column if mark in "▄█") for column in columns]
    assert bars == [lines] * 2


def test_a_spin_is_called_out_for_two_seconds():
    view = view_of(well_of(SLOT, "T"))
    view.effects.add(press(view.track.well, SPIN), now=0)
    view.effects.age(1.9)
    assert all(words in str(arena(view)) for words in ("T-SPIN", "DOUBLE"))
    view.effects.age(2)
    assert "SPIN" not in str(arena(view))


@pytest.mark.parametrize("theme", [NIGHT, PLAIN])
def test_call_outs_grow_with_their_worth_and_keep_to_their_room(theme):
    calls = [CallOut((("QUAD", "I"),), attack, ("QUAD", "I")) for attack in (1, 2, 4, 8)]
    areas = [sum(map(len, call_out_rows(call, theme, 17, 16))) for call in calls]
    assert areas == sorted(set(areas))
    for call, width, height in itertools.product(calls, range(4, 24), range(2, 12)):
        rows = call_out_rows(call, theme, width, height)
        assert 0 < len(rows) <= height
        assert max(map(len, rows)) <= width


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("theme", LOOKS)
def test_a_flash_or_a_shot_never_hides_a_block(theme, size):
    views = [view_of(well_of("IIII.OOLLL " * 9 + SLOT, "TT"), seat=n) for n in range(3)]
    before, shots, seen = arena(views[0], views[1:], theme, size), Shots(), set()
    for sender, victim in itertools.permutations(range(3), 2):
        shots.launch(Shot(sender, victim, 6, at=0))
    for moment in range(0, 40, 4):
        shots.age(moment / 100)
        picture = arena(views[0], views[1:], theme, size, shots)
        for old, new in zip(before.rows, picture.rows, strict=True):
            seen |= {a for a, b in zip(old, new, strict=True) if a != b}
    assert seen
    assert not seen & {cell for kind in "IOLGT" for cell in theme.block(kind, 1)}
    assert not seen & {cell for kind in "IOLGT" for cell in theme.block(kind, 2)}

    view = view_of(well_of("JJ........ " + SLOT.replace("GG........", "LL........"), "TT"))
    events = press(view.track.well, SPIN)
    still = str(arena(view, theme=theme, size=size))
    view.effects.add(events, now=0)
    view.effects.call_out = None
    assert view.effects.lock
    assert str(arena(view, theme=theme, size=size)) == still


@given(st.lists(st.floats(0.01, 0.5), min_size=5, max_size=30))
def test_however_fast_pieces_lock_a_well_flashes_at_most_three_times_a_second(gaps):
    effects, starts, events = Effects(), [], press(well_of(SLOT, "T"), SPIN)
    for now in itertools.accumulate(gaps):
        effects.age(now)
        was_lit = effects.lock or effects.frame_flash
        effects.add(events, now)
        starts += [now] * bool(effects.lock or (effects.frame_flash and not was_lit))
    assert starts
    assert all(fourth - first > 1 for first, fourth in zip(starts, starts[3:], strict=False))


@pytest.mark.parametrize("fast", [False, True])
def test_a_replay_flashes_only_at_its_own_speed_or_less(fast):
    playback, lit = Playback(Timeline(golden("modern")), 0), False
    bright = {NIGHT.block(code, 1)[0] for code in LIT.values()}
    for frame in range(0, 300, 2):
        playback.play_to(frame, fast=fast)
        picture = from_nothing(playback.scene(Window(80, 24), NIGHT, []), NIGHT)
        lit |= any(bright.intersection(row) for row in picture.rows)
    assert lit != fast


@pytest.mark.parametrize("size", SIZES)
def test_with_effects_off_nothing_shows_of_them(size):
    theme = Theme("night", "truecolor", effects=False)
    views = [view_of(well_of(SLOT, "TT"), seat=n) for n in range(2)]
    events = [press(view.track.well, SPIN) for view in views]
    still, shots = arena(views[0], views[1:], theme, size), Shots()
    for view, its_events in zip(views, events, strict=True):
        view.effects.add(its_events, now=0)
    shots.launch(Shot(0, 1, 4, at=0))
    picture = arena(views[0], views[1:], theme, size, shots)
    assert picture.rows == still.rows != arena(views[0], views[1:], NIGHT, size).rows


def floors_of(picture):
    """The first and last column of each well."""
    line = next(line for line in str(picture).split("\n") if line.count("╰") == 2)
    return [found.span() for found in re.finditer("╰.*?╯", line)]


@pytest.mark.parametrize("size", [(100, 30), (120, 36), (160, 30), (160, 48), (200, 55), (260, 70)])
def test_the_wells_of_a_duel_stand_either_side_of_the_middle(size):
    played = arena(view_of(well_of()), [view_of(well_of())], NIGHT, size)
    scene = Playback(Timeline(golden("modern")), 1).scene(Window(*size), NIGHT, [])
    for picture in (played, from_nothing(scene, NIGHT, size)):
        (left, _), (_, right) = floors_of(picture)
        assert abs(left - (size[0] - right)) <= 1


def cells_of_piece(picture, kind, theme=PLAIN):
    """How many of the window's cells it fills."""
    looks = {cell for line in (0, 1) for cell in theme.block(kind, 2, line)}
    return sum(cell in looks | {*theme.block(kind, 1)} for row in picture.rows for cell in row)


@pytest.mark.parametrize("size", [(80, 24), (80, 23), (40, 30), (40, 24), (160, 47), (200, 55)])
def test_a_piece_that_starts_high_shows_wholly_and_so_do_the_names(size):
    def picture(rules):
        wells = [well_of(pieces="O", rules=f"{rules},previews=0,ghost=false") for _ in range(2)]
        return arena(view_of(wells[0], badge="★2"), [view_of(wells[1], "bob")], size=size)

    high = picture("league")
    assert cells_of_piece(high, "O") == cells_of_piece(picture("modern"), "O") > 0
    assert all(words in str(high) for words in ("ada", "★2", "bob"))


@pytest.mark.parametrize("height", [22, 23, 30, 38])
def test_the_view_follows_a_lifted_piece_until_it_locks(height):
    well = well_of(pieces="O", rules="league,previews=0,ghost=false")
    whole = cells_of_piece(arena(view_of(well)), "O")
    well.stack, well.chain = Stack(40, ["....G....."] * height), Chain(combo=0)
    well.spawn("O")
    lifted = arena(view_of(well))
    assert cells_of_piece(lifted, "O") == whole
    press(well, "<_")
    assert "╰" not in str(lifted) + str(arena(view_of(well)))
    press(well, "!")
    assert "╰" in str(arena(view_of(well)))


def test_a_miniature_shows_a_piece_that_is_still_above_it():
    def picture(rules):
        rivals = [view_of(well_of(pieces="T", rules=rules)) for _ in range(7)]
        return arena(view_of(well_of()), rivals, NIGHT).rows

    fallen = [view_of(well_of(pieces="T")) for _ in range(7)]
    for view in fallen:
        press(view.track.well, "D")
    assert picture("league") == picture("modern") == arena(view_of(well_of()), fallen, NIGHT).rows

"""After any events, the screen that was composed is the one that would be drawn from nothing."""

from collections import Counter
from random import Random
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import EXAMPLES
from tests.support.monkey import Monkeys
from tests.support.players import Player
from tests.support.terminal import ESCAPE, LEFT, RIGHT
from twinwell_client.cells.canvas import Canvas, Style, Window, cells
from twinwell_client.cells.scene import Compositor, part
from twinwell_protocol import messages as m

BLANK = Style()
rows = st.builds(
    cells, st.text("a 界", max_size=6), st.sampled_from([BLANK, Style("31"), Style("39", "44")])
)
grounds = st.sampled_from([None, None, {(" ", BLANK), (" ", Style("39", "44"))}])
blocks = st.tuples(st.integers(-3, 8), st.integers(-2, 4), st.lists(rows, max_size=3), grounds)


def draw_blocks(canvas, some):
    for block in some:
        canvas.block(*block)


def and_recoloured(some):
    """Its twin has the same shape, as a well has from move to move."""
    twin = [
        (x, y, [[(text, Style("32")) for text, _ in row] for row in rows], on)
        for x, y, rows, on in some
    ]
    return part(draw_blocks, some), part(draw_blocks, twin)


twins = st.lists(blocks, max_size=2).map(and_recoloured)


@given(st.lists(twins, min_size=1, max_size=5), st.data())
def test_parts_may_come_go_change_and_overlap_in_any_order(some, data):
    compositor, shown = Compositor(Window(8, 4), BLANK), []
    in_place = st.tuples(*map(st.sampled_from, some))
    shuffled = st.lists(st.sampled_from(sum(some, ())), max_size=5)
    for scene in data.draw(st.lists(in_place | shuffled, min_size=2, max_size=8)):
        canvas = Canvas(8, 4)
        for draw, values in scene:
            draw(canvas, *values)
        shown.append((compositor.compose(scene), canvas.rows(BLANK)))
    assert [picture.rows for picture, _ in shown] == [whole for _, whole in shown]


@pytest.fixture
def checked(monkeypatch):
    """Compares every picture of every client. Counts them, by how many parts they have."""
    compose, counts = Compositor.compose, Counter()

    def compose_and_check(compositor, scene):
        picture = compose(compositor, scene := list(scene))
        fresh = compose(Compositor(compositor.window, picture.blank), scene)
        assert str(picture) == str(fresh)
        assert picture.rows == fresh.rows
        counts[len(scene)] += 1
        return picture

    monkeypatch.setattr(Compositor, "compose", compose_and_check)
    return counts


@pytest.mark.parametrize("seed", range(100, 100 + (EXAMPLES // 100 or 2)))
def test_on_any_screen_under_any_input(world, tmp_path, checked, seed):
    Monkeys(world, tmp_path, seed).run(1000 if EXAMPLES else 150)
    assert checked.total() > 150
    assert len(checked) > 2


@pytest.mark.parametrize(
    ("rivals", "size"), [(1, (80, 24)), (1, (200, 55)), (2, (120, 35)), (7, (80, 23))]
)
def test_in_a_round_with_attacks_chat_and_dialogs(world, join, checked, rivals, size):
    others = [world.client(f"rival{number}") for number in range(rivals)]
    ada, chance = join("ada", "--ready", size=size, depth="256"), Random(rivals)
    ada.wait_for("Room main")
    for rival in others:
        rival.send(m.SetReady(True))
    ada.wait_for("NEXT")
    ada.wait_until(lambda: not ada.session.round.standing_still(ada.now))
    for rival in others:
        Player().play_virtually(rival, 3)
    for key in chance.choices([LEFT, RIGHT, *"xcv t?", ESCAPE, ""], k=60):
        if key:
            ada.send(key)
        else:
            others[0].send(m.Say("good 界 game " * chance.randint(1, 12)))
        ada.wait(chance.random() / 3)
    assert any(track.stats.received for track in ada.session.round.tracks)
    assert checked.total() > 200


@pytest.mark.parametrize("flag", ["--ready", "--watch"])
@pytest.mark.parametrize("size", [(80, 23), (200, 55)])
def test_a_duel_is_never_out_of_date_between_its_wakes(world, join, tmp_path, flag, size):
    """Effects are off, since their many wakes would hide one that is missing."""
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/config.toml").write_text("[display]\neffects = false\n")
    options = m.RoomOptions({"garbage_delay": 45})
    others = [world.client(name, options=options) for name in ["bob", "cyd"][flag == "--ready" :]]
    ada = join("ada", flag, size=size, depth="256")
    ada.wait_for("Room main")
    for rival in others:
        rival.send(m.SetReady(True))
    ada.wait_for("NEXT")
    ada.wait_until(lambda: not ada.session.round.standing_still(ada.now))
    Player().play_virtually(others[0], 3)
    others[0].send(m.Say(" ".join(f"word{letter}" for letter in ascii_lowercase)))

    def shown():
        """A rival's lag is only noted as the screen wakes."""
        return [[cell for cell in row if not cell.data.isdigit()] for row in ada.cells]

    waited = 0
    for _ in range(300):
        ada.wait(0.0713)
        before, text = shown(), ada.text
        ada.shell.refresh()
        assert before == shown(), f"{text}\n{ada.text}"
        waited += any(track.well.garbage.pending for track in ada.session.round.tracks)
    assert waited > 20

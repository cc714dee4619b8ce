"""A round as it looks while it is played, through a whole client."""

import itertools
import re
from operator import is_not

import pytest

from tests.support.players import Player
from tests.support.terminal import ENTER, LEFT, RIGHT
from tests.support.typist import top_out, wait_for_play, wells_on
from twinwell_client.cells.canvas import Canvas, Window
from twinwell_client.drawing.well import _draw_inside
from twinwell_engine import Action
from twinwell_protocol import messages as m

NAMES = ("bob", "cyd", "dee", "eve", "flo", "gus", "hal")


@pytest.fixture
def table(world, join):
    """Ada's whole client, in a round with so many rivals who do nothing until told."""

    def table(count, *flags, options=None, **window):
        rivals = [world.client(name, options=options) for name in NAMES[:count]]
        ada = join("ada", *(flags or ["--ready"]), **window)
        ada.wait_for("Room main")
        for rival in rivals:
            rival.send(m.SetReady(True))
        ada.wait_for("NEXT")
        ada.wait_until(lambda: not ada.session.round.standing_still(ada.now))
        ada.wait(0.1)
        return ada, rivals

    return table


def knock_out(ada, rival):
    ada.wait_until(lambda: rival.act(Action.HARD_DROP) and rival.well.ended)
    ada.wait(0.3)


def wells_of(client):
    """The inside of each, as it is drawn."""
    canvas = Canvas(client.window.width, client.window.height)
    for draw, values in client.shell.stack[-1].scene(Window(canvas.width, canvas.height)):
        if draw is _draw_inside:
            draw(canvas, *values)
    return canvas.blocks


def frames_of(client):
    """The text of each picture that differs from the last, from now on."""
    frames, show = [], client.window.show

    def record(picture):
        if picture.rows != client.window.picture.rows:
            frames.append(str(picture))
        show(picture)

    client.window.show = record
    return frames


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
def test_rivals_give_up_their_room_and_the_well_never_moves(table, size):
    ada, rivals = table(7, size=size)

    def own_place():
        return next(
            (y, x.index("ada  ")) for y, x in enumerate(ada.text.split("\n")) if "ada  " in x
        )

    place = own_place()
    assert all(name in ada.text for name in NAMES)
    for left, rival in zip(range(7, 1, -1), rivals, strict=False):
        knock_out(ada, rival)
        ada.wait_for(f"{rival.session.name} topped out", f"{left} left", seconds=1)
        ada.wait(2)
        assert own_place() == place
        assert len(wells_of(ada)) == left
    assert len({(block.y, len(block.rows)) for block in wells_of(ada)}) == 1


def test_the_way_of_aiming_shows_even_where_rivals_leave_no_room_for_the_keys(table):
    ada, _ = table(7)
    ada.send("t")
    ada.wait_for("random", seconds=0.1)
    assert "reverse" not in ada.text


def test_a_spectator_gets_the_last_two_as_a_duel(table):
    ada, rivals = table(5, "--watch")
    for rival in rivals[:3]:
        knock_out(ada, rival)
    ada.wait(2)
    assert ada.text.count("╰────────────────────╯") == 2
    assert set(re.findall("[a-z]{3}", ada.text.split("\n")[0])) == {"eve", "flo", "lef"}


def test_a_knock_out_gives_place_and_culprit_and_stays_until_dismissed(table):
    ada, (bob, cyd, dee) = table(3)
    knock_out(ada, dee)
    bob.send(m.Aim("manual", ada.session.round.seat))
    for rival in (bob, cyd):
        Player().play_virtually(rival, 3)
    ada.wait_until(lambda: ada.session.round.well.garbage.lines)
    ada.wait(1)
    top_out(ada, "3rd of 4")
    by = ada.session.round.header.players[ada.session.round.outs[ada.session.round.seat].by].name
    ada.send(ENTER)
    ada.wait(3)
    ada.send(" ", LEFT, RIGHT)
    ada.wait_for("3rd of 4", f"by {by}", f"{by} KO'd ada", "Enter watch", "U warm up", seconds=1)
    ada.send(ENTER)
    ada.wait_for("3rd of 4", gone=True, seconds=1)
    Player(gives_up_at=0).play_virtually(cyd, 20)
    ada.wait_for(f"YOU LOSE · 3rd of 4 · knocked out by {by}", "Wins   KOs")


def test_match_point_is_announced_only_when_it_is(table):
    ada, [bob] = table(1, options=m.RoomOptions(first_to=2))
    assert "MATCH" not in ada.text
    knock_out(ada, bob)
    ada.wait_for("Enter go on")
    ada.send(ENTER)
    bob.send(m.SetReady(True))
    ada.wait_for("MATCH POINT", "for ada", "HOLD", seconds=1)
    wait_for_play(ada, 1)
    assert "MATCH PT" in ada.text


@pytest.mark.parametrize("size", [(80, 23), (80, 24), (100, 30), (120, 35), (200, 55)])
@pytest.mark.parametrize("count", [1, 7])
def test_every_word_of_a_long_line_of_chat_is_seen_during_a_round(table, count, size):
    ada, rivals = table(count, size=size, depth="256")
    frames, words = frames_of(ada), [f"word{number:02}" for number in range(25)]
    rivals[0].send(m.Say(" ".join(words)))
    ada.wait(8)
    assert [word for word in words if not any(word in text for text in frames)] == []


def test_an_attack_is_seen_to_cross_from_sender_to_victim(table):
    ada, [bob] = table(1)
    frames = frames_of(ada)
    Player().play_virtually(bob, 3)
    ada.wait_until(lambda: ada.session.round.well.garbage.lines)
    ada.wait(0.6)
    lines = (line for text in frames for line in text.split("\n")[1:])
    heads = [line.index("★") for line in lines if "★" in line]
    assert heads[0] > 50 > 35 > min(heads)
    assert heads[:5] == sorted(heads[:5], reverse=True)


def test_the_director_turns_to_the_well_in_trouble_and_outlasts_the_round(table):
    ada, (bob, cyd, dee) = table(3, "--watch")

    def large_well():
        return ada.text[23:26]

    for _ in range(6):
        dee.act(Action.HARD_DROP)
        ada.wait(0.1)
    ada.wait(2)
    assert large_well() == "bob"
    ada.send("d")
    ada.wait_until(lambda: large_well() == "dee", seconds=2)
    for rival in (dee, cyd):
        knock_out(ada, rival)
    ada.wait_for("bob wins", "replay")
    for rival in (bob, cyd, dee):
        rival.send(m.SetReady(True))
    ada.wait_for("D by hand")
    ada.send(RIGHT)
    ada.wait_for("D director", seconds=1)


def test_messages_that_change_nothing_draw_nothing_and_a_move_draws_only_its_rows(table):
    ada, [bob] = table(1)
    pictures, frames, show = [ada.window.picture], frames_of(ada), ada.window.show
    ada.window.show = lambda picture: [pictures.append(picture), show(picture)]
    for action in [Action.LEFT, Action.RIGHT] * 20:
        bob.act(action)
        ada.wait(0.1)
    joined = [sum(map(is_not, a.rows, b.rows)) for a, b in itertools.pairwise(pictures)]
    assert len(frames) == len(joined) - joined.count(0)
    assert 40 <= len(frames) <= 60
    assert max(joined) <= 8  # of the piece and its ghost, the clock and the pings


def test_a_move_is_shown_before_the_rest_of_the_screen_is_worked_out(table):
    ada, _ = table(1)
    ada.window.held_keys, frames = True, frames_of(ada)
    ada.session.chat.hear(m.Chat("hello", "bob"))
    ada.send(LEFT)
    assert len(frames) == 1
    assert "hello" not in ada.text
    ada.wait(0.005)
    assert "bob: hello" in ada.text


def test_sounds_rise_as_the_stack_nears_the_top(table):
    ada, _ = table(1)
    speaker, heard = ada.shell._around.speaker, []
    speaker.works, speaker.play = True, heard.append
    top_out(ada, "YOU LOSE")
    locks = [name for name in heard if name.startswith("lock")]
    assert locks == sorted(locks)
    assert {"lock", "danger"} < set(heard)
    assert any(name.startswith("danger+") for name in heard)
    assert locks[-1] >= "lock+2"


@pytest.mark.parametrize("pieces_a_second", [0, 1, 4])
def test_a_rival_is_never_shown_late_though_most_updates_wake_nothing(table, pieces_a_second):
    ada, [bob] = table(1)
    if pieces_a_second:
        Player().play_virtually(bob, pieces_a_second)
    seen = []
    for _ in range(60):
        ada.wait(0.137)
        seen.append(wells_on(ada, 1)[1])
        ada.shell.refresh()
        assert wells_on(ada, 1)[1] == seen[-1]
    assert len(set(map(str, seen))) > 5

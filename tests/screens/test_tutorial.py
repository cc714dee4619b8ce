"""The tutorial and the help, through a whole client, by the player's own keys."""

import pytest

from tests.support import terminal as keys
from tests.support.terminal import DOWN, ENTER, ESCAPE, LEFT, TAB
from tests.support.typist import COACHED, advice_on, columns_of_piece, wait_for_play, wells_on
from twinwell_client.cells.keys import label
from twinwell_client.profile.keys import PRESETS
from twinwell_client.training.lessons import LESSONS

CONTROLS = {"L": "left", "R": "right", "D": "soft_drop", "!": "hard_drop", "T": "clockwise"}
CONTROLS |= {"Z": "counter_clockwise", "H": "hold", "<": "left_wall", ">": "right_wall"}
CONTROLS |= {"_": "floor"}
BYTES = {"left": keys.LEFT, "right": keys.RIGHT, "up": keys.UP, "down": keys.DOWN, "space": " "}
BYTES |= {"shift+left": keys.WALL_LEFT, "shift+right": keys.WALL_RIGHT}
PASSES = {
    "Move": ["LLL", "RRR"],
    "Turn": ["T", "ZRRR"],
    "Drop": ["DDDD", "L!"],
    "Hold": ["H!", "H!"],
    "Clear lines": ["!", "T>!"],
    "Garbage": ["!", "T<!"],
    "Dig": ["TTLLL!TTRRRR!Z!"],
    "T-spin": ["T_T!"],
    "Combos": ["TTR!R!!"],
}
OFFER = "New to this?"


def play(client, moves):
    bound = client.shell.context.settings.keys
    names = [bound[CONTROLS[move]][0] for move in moves]
    client.send(*(BYTES.get(name, name) for name in names))


def wait_for_task(client, task):
    opening = max(task.say.replace("}", "{").split("{")[::2], key=len).strip(" .,")
    client.wait_until(lambda: opening in advice_on(client), opening, seconds=2)


@pytest.fixture
def learner(start, tmp_path):
    def learner(lesson=0, preset="arrows"):
        (tmp_path / "ada").mkdir()
        (tmp_path / "ada" / "config.toml").write_text(f'[keys]\npreset = "{preset}"\n')
        client = start("--solo", "tutorial")
        assert client.shell.context.settings.keys == PRESETS[preset]
        client.send(TAB * lesson)
        client.wait(0.1)
        return client

    return learner


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_each_lesson_names_the_players_keys_and_is_passed_with_them(learner, lesson, preset):
    client = learner(LESSONS.index(lesson), preset)
    for task, moves in zip(lesson.tasks, PASSES[lesson.title], strict=True):
        wait_for_task(client, task)
        assert "Well done" not in client.text
        for control, (key, *_) in PRESETS[preset].items():
            assert f"{{{control}}}" not in task.say or label(key) in advice_on(client)
        play(client, moves)
    client.wait_for("Well done", seconds=1)
    assert lesson.learnt in advice_on(client)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_a_miss_is_explained_and_the_task_can_be_played_again(learner, lesson):
    client = learner(LESSONS.index(lesson))
    *before, last = lesson.tasks
    for task, moves in zip(before, PASSES[lesson.title], strict=False):
        wait_for_task(client, task)
        play(client, moves)
    wait_for_task(client, last)
    for _ in range(last.pieces):
        play(client, "R!")
        client.wait(0.1)
    assert last.missed.split("{")[0] in advice_on(client)
    client.wait(1)
    play(client, PASSES[lesson.title][-1])
    client.wait_for("Well done", seconds=1)


def test_a_slow_reader_who_hunts_for_each_key_passes_the_core_in_three_minutes(learner, world):
    client, started = learner(), world.now

    def read(text):
        client.wait(len(text.split()) * 60 / 160)

    for lesson in (lesson for lesson in LESSONS if not lesson.optional):
        for task, moves in zip(lesson.tasks, PASSES[lesson.title], strict=True):
            wait_for_task(client, task)
            read(task.say)
            for move in moves:
                client.wait(1)
                play(client, move)
        client.wait_for("Well done", seconds=1)
        read(lesson.learnt)
        client.send(ENTER)
    assert world.now - started < 180
    assert "Extra: T-spin" in client.text


def test_a_lesson_shows_no_piece_or_call_out_that_is_not_its_own(learner):
    client = learner(len(LESSONS) - 2)
    play(client, PASSES["T-spin"][0])
    client.wait_for("Well done", "DOUBLE", seconds=1)
    assert set("".join(wells_on(client, COACHED)[0][4:])) == {"."}
    client.send(ENTER)
    client.wait(0.1)
    assert "DOUBLE" not in client.text


def test_skipping_every_lesson_ends_the_tutorial(learner):
    assert learner(len(LESSONS)).ended == [None]


def test_it_is_offered_once_and_moves_nothing_on_the_home_screen(start):
    first, second = start(), start()
    assert OFFER in first.text
    assert OFFER not in second.text
    assert first.text.split("\n")[:19] == second.text.split("\n")[:19]
    first.send(DOWN * 3, ENTER)
    first.wait_for("sprint", "Tutorial")
    first.send(ESCAPE, "t")
    first.wait_for("Lesson 1 of 7")
    first.send(ESCAPE)
    assert "Join a game" in first.text
    assert OFFER not in first.text


def test_in_a_room_it_says_who_is_waiting_and_gives_way_to_the_round(join):
    ada, bob = join("ada"), join("bob")
    for each in (ada, bob):
        each.wait_for("ada", "bob", "T tutorial")
    bob.send(ENTER)
    ada.send("t")
    ada.wait_for("Lesson 1", "Ready to play: bob")
    bob.send(ENTER)
    ada.wait_for("Ready to play", gone=True)
    ada.send(ESCAPE, ENTER, "t")
    play(ada, "LLL")
    ada.wait_for("Now the other way")
    bob.send(ENTER)
    ada.wait_for("APM")
    assert "Lesson" not in ada.text


def test_it_gives_way_to_the_first_match_of_a_tournament(join):
    ada = join("ada", "--format", "knockout")
    ada.wait_for("T tutorial")
    bob = join("bob")
    bob.wait_for("ada", "bob")
    ada.send(ENTER, "t")
    ada.wait_for("Lesson 1")
    bob.send(ENTER)
    ada.wait_for("Lesson 1", gone=True, seconds=5)
    assert ada.session.match


@pytest.mark.parametrize("flags", [(), ("server",), ("--solo", "sprint"), ("--solo", "practice")])
def test_the_first_page_of_help_has_the_games_keys_and_garbage(start, flags):
    client = start(*flags)
    client.wait(1)
    client.send("?")
    client.wait_for("Space hard drop", "C hold", "Garbage:", "you lose.", seconds=1)


@pytest.mark.parametrize("size", [(80, 23), (80, 24), (120, 30)])
def test_help_in_a_round_leaves_the_well_in_view_and_costs_no_move(join, size):
    ada, _ = join("ada", "--ready", size=size), join("bob", "--ready")
    ada.wait_for("APM")
    wait_for_play(ada, 1)
    before, columns = ada.text.split("\n"), columns_of_piece(ada, 1)
    ada.send("?")
    edge = next(line for line in before if "NEXT" in line).index("NEXT") + 6
    assert [line[:edge].rstrip() for line in ada.text.split("\n")] == [
        line[:edge].rstrip() for line in before
    ]
    ada.wait_for("Space hard drop", "Garbage:", "? more", seconds=1)
    ada.send("?")
    ada.wait_for("marks your target", seconds=1)
    ada.send(LEFT)
    ada.wait_for("Help", gone=True, seconds=1)
    assert columns_of_piece(ada, 1) == {x - 1 for x in columns}

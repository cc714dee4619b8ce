import asyncio
from functools import wraps

import psutil
import pytest

from tests.bot import mock_tbp
from tests.support.processes import wait_until
from tests.support.wells import locks, press, well_of
from twinwell_client.bot.pilot import Pilot
from twinwell_client.bot.tbp.brain import outside_brain
from twinwell_client.bot.tbp.frontend import Frontend
from twinwell_client.bot.view import view_of
from twinwell_client.errors import ClientError
from twinwell_engine import Garbage, Rules, Spin, Well


@pytest.fixture
def diary(tmp_path):
    return tmp_path / "diary"


def failure(pattern):
    return pytest.raises(ClientError, match=pattern)


def on_asyncio(test):
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def has_ended(process):
    """An orphan stays a zombie where nothing reaps it, as in some containers."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def suggestion(kind, orientation, x, y, spin="none"):
    location = {"type": kind, "orientation": orientation, "x": x, "y": y}
    return {"moves": [{"location": location, "spin": spin}]}


async def play_piece(brain, well):
    pilot = Pilot(2)
    view = pilot.question(well)
    pilot.answer(well, view, await brain.think(view))
    events = []
    while not locks(events):
        events += well.advance(well.frame + 1)
        for action in pilot.actions(well):
            events += well.advance(well.frame, action)
    return locks(events)[0]


@on_asyncio
async def test_the_bot_is_restarted_when_garbage_rises_and_only_then(diary):
    well = Well(Rules(), 7654321)
    async with outside_brain(mock_tbp.command("none", diary)) as brain:
        await play_piece(brain, well)
        well.advance(well.frame, Garbage(1, 1, 3, 0))
        well.advance(well.frame + well.rules.garbage_delay)
        for _ in range(3):
            await play_piece(brain, well)
        await brain.rest()
    pid, types = mock_tbp.read_diary(diary)
    move = ["play", "new_piece", "suggest"]
    fresh = ["start", "suggest"]
    assert types == ["rules", *fresh, *move, "stop", *fresh, *move, "stop", "quit"]
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize(
    ("fault", "questions"), [("empty_at_first", 3), ("first_unreachable", 1), ("chatty", 1)]
)
@on_asyncio
async def test_a_bot_with_a_harmless_quirk_gets_its_move_played(diary, fault, questions):
    async with outside_brain(mock_tbp.command(fault, diary)) as brain:
        lock = await play_piece(brain, well_of("X..XXXXXX.", "O"))
    assert lock.piece.cells == ((1, 0), (1, 1), (2, 0), (2, 1))
    assert mock_tbp.read_diary(diary)[1].count("suggest") == questions


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("hangs", "did not (suggest a move|answer the rules) within 0.3 seconds"),
        ("always_empty", "did not (suggest a move|answer the rules) within 0.3 seconds"),
        ("dies", 'exited with status 1, saying "out of cheese"$'),
        ("junk", 'not a TBP message: "hello there"$'),
        ("endless_line", "no line end"),
        ("malformed", r"malformed suggestion: [ -~]*orientation[ -~]*$"),
        ("unreachable", "only unreachable moves, such as O facing north at x=4, y=12"),
        ("refuses", "refused the room's rules.*unsupported_rules"),
    ],
)
@on_asyncio
async def test_a_faulty_bot_ends_with_a_clear_message_and_is_gone(
    diary, fault, message, monkeypatch
):
    patience = 0.3 if "within" in message else 30
    monkeypatch.setattr("twinwell_client.bot.tbp.brain.ANSWER_SECONDS", patience)
    with failure(message):
        async with outside_brain(mock_tbp.command(fault, diary)) as brain:
            await brain.think(view_of(well_of("", "O")))
    assert not psutil.pid_exists(mock_tbp.read_diary(diary)[0])


@on_asyncio
async def test_a_hung_bot_behind_a_wrapper_script_is_gone_too(diary):
    wrapped = ["sh", "-c", '"$@"; exit', "wrapper", *mock_tbp.command("hangs", diary)]
    async with outside_brain(wrapped) as brain:
        thinking = asyncio.create_task(brain.think(view_of(well_of("", "O"))))
        await asyncio.to_thread(wait_until, lambda: "suggest" in diary.read_text())
        bot = psutil.Process(mock_tbp.read_diary(diary)[0])
        thinking.cancel()
    wait_until(lambda: has_ended(bot), "the bot's end")


@on_asyncio
async def test_a_bot_with_no_move_that_survives_is_not_blamed(diary):
    async with outside_brain(mock_tbp.command("always_empty", diary)) as brain:
        lock = await play_piece(brain, well_of(["XXXXXXXXX."] * 18, "I"))
    assert lock.clear.lines == 4


@on_asyncio
async def test_a_missing_program_is_named(tmp_path):
    with failure("cannot start the TBP bot"):
        async with outside_brain([str(tmp_path / "absent")]):
            pass


@pytest.mark.parametrize("rules", ["retro", "classic", "modern,hold=false", "modern,previews=0"])
@on_asyncio
async def test_rules_that_the_protocol_cannot_express_are_refused(diary, rules):
    with failure("needs SRS and hold"):
        async with outside_brain(mock_tbp.command("none", diary)) as brain:
            brain.check_rules(Rules.parse(rules))


def test_a_move_that_only_gravity_has_put_out_of_reach_is_no_error():
    well = well_of(["..X......."] * 15, "O")
    press(well, "_")
    assert Frontend().choices(view_of(well), suggestion("O", "north", 0, 0)) == []


def test_a_spin_is_played_even_where_the_room_does_not_count_it():
    well = well_of("XX........ X...XXXXXX XX.XXXXXXX", "T", "modern,spins=none")
    choices = Frontend().choices(view_of(well), suggestion("T", "south", 2, 1, "full"))
    assert [choice.spin for choice in choices] == [Spin.FULL, Spin.NONE]


def test_every_fresh_start_says_what_is_left_in_the_bag():
    well, frontend = Well(Rules(), 7654321), Frontend()
    for keys in ["<!", "H>!", "!", "H<!", ">!", "!", "<!", ">!", "H!"]:
        start = frontend.catch_up(view_of(well))[-1]
        left = 7 - (well.queue.dealt + 5) % 7
        hidden = well.queue.copy()
        unseen = [hidden.take() for _ in range(5 + left)][5:]
        assert sorted(start["randomizer"]["bag_state"]) == sorted(unseen)
        press(well, keys)

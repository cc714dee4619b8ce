"""When posts are made, in virtual time."""

import itertools
import re
from contextlib import asynccontextmanager

import pytest
import trio
import trio.testing

from twinwell_protocol.matches import Contender, PastMatch
from twinwell_protocol.messages import MatchReport
from twinwell_server import limits
from twinwell_server.posting.poster import Poster
from twinwell_server.posting.webhook import Answer, Outcome

POSTED, DOWN = Answer(Outcome.POSTED), Answer(Outcome.TRY_AGAIN, "it answered 502")


def match(number, winner="ann"):
    players = [Contender(name, place) for place, name in enumerate([winner, "bob", "cy"], 1)]
    return MatchReport(PastMatch(number, f"room{number}", 0, players, over=True), [], [])


def rooms_in(*contents):
    return [int(number) for number in re.findall(r"room(\d+)", " ".join(contents))]


@asynccontextmanager
async def posting(*answers, seconds=0):
    """Yields a poster, and what it has sent by the time at which it did. Then stops it."""
    answers, sent = itertools.chain(answers, itertools.repeat(POSTED)), {}

    async def send(content):
        sent[trio.current_time()] = content
        await trio.sleep(seconds or 0.001)
        return next(answers)

    poster = Poster(send, lambda kind, id: "")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(poster.run)
        await trio.testing.wait_all_tasks_blocked()
        yield poster, sent
        poster.stop()


async def test_a_lone_result_goes_within_a_second_and_a_burst_in_few_posts(
    autojump_clock,
):
    async with posting() as (poster, sent):
        await trio.sleep(10)
        poster.add([match(0)])
        await trio.sleep(10)
        assert list(sent) == [11]
        for number in range(1, 101):
            poster.add([match(number)])
            await trio.sleep(0.02)
        await trio.sleep(60)
    assert rooms_in(*sent.values()) == list(range(101))
    assert len(sent) == 4


async def test_the_same_result_is_not_repeated_and_another_is_called_a_correction(
    autojump_clock,
):
    async with posting() as (poster, sent):
        for winner in ("ann", "ann", "dee"):
            poster.add([match(1, winner)])
            await trio.sleep(10)
    assert [text.partition(" won")[0] for text in sent.values()] == [
        "In `room1`, `ann`",
        "Corrected. In `room1`, `dee`",
    ]


@pytest.mark.parametrize(("outcome", "rooms"), [(Outcome.TRY_AGAIN, [1, 2]), (Outcome.POSTED, [2])])
async def test_nothing_is_sent_for_as_long_as_the_receiver_asks(autojump_clock, outcome, rooms):
    async with posting(Answer(outcome, wait=65)) as (poster, sent):
        for number in (1, 2):
            poster.add([match(number)])
            await trio.sleep(50)
    first, second = sent
    assert (round(second - first), rooms_in(sent[second])) == (65, rooms)


async def test_a_dead_receiver_is_tried_less_and_less_and_then_gets_the_next_result(
    autojump_clock, caplog
):
    async with posting(*[DOWN] * limits.POST_ATTEMPTS) as (poster, sent):
        poster.add([match(1)])
        await trio.sleep(3600)
        assert [round(b - a) for a, b in itertools.pairwise(sent)] == [1, 2, 4, 8, 16, 32, 64]
        poster.add([match(2)])
    assert rooms_in(sent[max(sent)]) == [2]
    assert caplog.messages[1:] == ["gave up posting 1 result to the webhook: it answered 502"]


async def test_only_the_newest_results_wait(autojump_clock, caplog):
    async with posting() as (poster, sent):
        poster.add(map(match, range(1000)))
        await trio.sleep(60)
    assert rooms_in(*sent.values()) == list(range(1000 - limits.MAX_WAITING_RESULTS, 1000))
    assert caplog.messages == ["the webhook fell behind, and missed 800 results"]


@pytest.mark.parametrize(("outcome", "rooms"), [(Outcome.GONE, [1]), (Outcome.GIVE_UP, [1, 2])])
async def test_a_refusal_is_not_tried_again_and_a_deleted_webhook_is_left_alone(
    autojump_clock, outcome, rooms
):
    async with posting(Answer(outcome)) as (poster, sent):
        for number in (1, 2):
            poster.add([match(number)])
            await trio.sleep(600)
    assert rooms_in(*sent.values()) == rooms


async def test_stopping_finishes_the_post_under_way_and_sends_the_last_result_at_once(
    autojump_clock,
):
    async with posting(seconds=0.5) as (poster, sent):
        poster.add([match(1)])
        await trio.sleep(1.25)
        poster.add([match(2)])
    assert ({at: rooms_in(text) for at, text in sent.items()}) == {1: [1], 1.5: [2]}


@pytest.mark.parametrize(("answers", "seconds"), [([], 60), ([DOWN._replace(wait=60)], 0)])
async def test_stopping_does_not_wait_for_a_slow_or_busy_receiver(
    autojump_clock, answers, seconds, caplog
):
    async with posting(*answers, seconds=seconds) as (poster, sent):
        poster.add([match(1)])
    assert (trio.current_time(), len(sent)) == (limits.LAST_POST_SECONDS, 1)
    assert caplog.messages[-1] == "the webhook had not taken 1 result"

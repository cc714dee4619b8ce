"""The real `tetris-server --webhook`, real bots, and a stand-in for the chat."""

import re
import sys

import pytest

from tests.support.chat import PATH, SILENCE, TOKEN, stand_in_chat
from tests.support.processes import PATIENCE, Server, bots_in_a_match, run, wait_until
from tests.support.web import get, web_server

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def test_a_tournament_is_posted_with_its_links_after_a_rate_limit_and_the_url_is_kept(tmp_path):
    with (
        stand_in_chat((429, {}, b'{"retry_after": 0.1}')) as chat,
        web_server(tmp_path, "--webhook", chat.url) as server,
        bots_in_a_match(server.address, "--format=knockout", names=("ann", "@everyone")),
    ):
        wait_until(lambda: len(chat.requests) == 2, "the post")
        text = chat.contents[1]
        winner, loser = re.match(r"In `main`, `(.+)` beat `(.+)` 1-0\n", text).groups()
        assert {winner, loser} == {"ann", "@\u200beveryone"}
        assert f"is over: 1st `{winner}`, 2nd `{loser}`" in text
        links = re.findall(rf"^{server.url}/results/\w+/(\w+)/\d+$", text, re.MULTILINE)
        assert links == ["match", "tournament"]
        for path in re.findall(r"/results/.*", text):
            assert b"ann" in get(server.port, path).body
        assert "tried again: it answered 429" in server.log
        files = [each.read_bytes() for each in tmp_path.glob("*.*")]
        assert TOKEN not in str([server.log, server.announcement, files])


@posix
@pytest.mark.parametrize("answers", [[], [SILENCE]])
def test_the_last_result_goes_out_as_the_server_stops_whether_or_not_it_is_answered(
    tmp_path, answers
):
    with stand_in_chat(*answers) as chat, Server(tmp_path, "--webhook", chat.url) as server:
        with bots_in_a_match(server.address) as bot:
            assert bot.stdout.readline()
            server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        [text] = chat.contents
        assert " beat " in text
        assert "http" not in text, "there is no page without --web"
        assert ("had not taken 1 result" in server.log) == bool(answers)


@pytest.mark.parametrize(
    "line",
    [
        *("tetris-server --webhook ftp://{}", "tetris-server --webhook {}"),
        *("tetris-server --webhok http://{}", "tetris-server --web http://{}"),
        *("tetris-server --we=http://{}", "tetris-server --public-url http://{}"),
        *("tetris-server --webhook http://{} --check", "tetris-client --webhook=http://{}"),
        "tetris-client --webhook http://{}",
    ],
)
def test_a_mistake_on_the_command_line_does_not_print_the_url(line):
    done = run(*line.format(f"127.0.0.1:1{PATH}").split())
    assert done.returncode == 2
    assert TOKEN not in done.stdout + done.stderr

"""`--results`, and the link on a real server."""

import json
import re
import sys
from urllib.parse import urlsplit

import pytest

from tests.support.cloudflared import Cloudflared
from tests.support.pages import Html
from tests.support.past import DEN
from tests.support.processes import Server, run
from tests.support.terminal import Terminal
from tests.support.web import get, next_line, web_server


def results(folder, *flags):
    finished = run("tetris-server", "--data-dir", folder, "--results", *flags)
    assert (finished.returncode, finished.stderr) == (0, "")
    return json.loads(finished.stdout) if "--json" in flags else finished.stdout


def test_with_no_server_it_prints_and_saves_the_open_rooms_and_writes_nothing(
    past, tmp_path, tmp_path_factory
):
    crowd = [f"p{number}" for number in range(12)]
    past.match(crowd, [11, 0, 11])
    past.match(["ann", "bob"], [1, 0, 1])
    past.match(["ann", "cy"], [0], first_to=2)
    past.room = DEN
    past.match(["secret", "bob"], [0])
    past.store.close()

    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before, file = files(), tmp_path_factory.mktemp("saved") / "evening.html"
    text, report = results(tmp_path), results(tmp_path, "--json")
    assert all(part in text for part in ("bob beat ann 2-1", "matches 1-0, rounds 2-1", "--web"))
    duel, brawl = report["matches"]
    assert (report["link"], duel["players"], duel["score"]) == (None, ["bob", "ann"], [2, 1])
    assert (brawl["players"][:2], brawl["score"]) == (["p11", "p0"], [2, 1, *[0] * 10])
    assert str(file) in results(tmp_path, "--save", file)
    assert f"#match-{duel['id']}" in Html(file.read_bytes()).links
    assert "secret" not in text + file.read_text(encoding="utf-8")
    assert files() == before


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--save", "x.html"], "--save goes with --results"),
        (["--results", "--save", "."], "cannot write ."),
        (["--results", "--data-dir", "nowhere"], "there is no history in nowhere"),
    ],
)
def test_what_it_cannot_do_is_explained(past, tmp_path, flags, why):
    finished = run("tetris-server", "--data-dir", tmp_path, *flags, cwd=tmp_path)
    assert (finished.returncode > 0, why in finished.stderr) == (True, True)


def test_the_link_reads_with_no_password_until_it_is_replaced(past, tmp_path):
    past.match(["ann", "bob"], [0])
    with web_server(tmp_path, "--password", "sesame") as server:
        link = results(tmp_path, "--json")["link"]
        assert link.startswith(f"{server.url}/results/")
        assert results(tmp_path).endswith(f"{link}\n")
        home = urlsplit(link).path
        page = get(server.port, home)
        assert Html(page.body).preview("title") == "ann beat bob 1-0"
        assert b"sesame" not in page.body
        assert "script-src" not in (policy := page.headers["Content-Security-Policy"])
        assert policy.startswith("default-src 'none'")
        assert "no-store" in page.headers["Cache-Control"]
        assert page.headers["Referrer-Policy"] == "no-referrer"
        assert "noindex" in page.headers["X-Robots-Tag"]
        assert "attachment" in get(server.port, f"{home}?download").headers["Content-Disposition"]
        assert get(server.port, f"{home}round/1?t=5").body == get(server.port).body
        replay = past.store.replays.path_of(1).read_bytes()
        assert get(server.port, f"{home}round/1.twr").body == replay

        assert server.operate("--new-results-link").returncode == 0
        for path in ("", "round/1", "round/1.twr"):
            old = get(server.port, home + path)
            assert (old.status, b"replaced" in old.body) == (404, True)
        new = urlsplit(results(tmp_path, "--json")["link"]).path
        assert get(server.port, new).status == 200
        printed = server.log + "\n".join(server.announcement)
        assert "tetris-server --results" in printed
        assert not re.search("|".join(x.split("/")[2] for x in (home, new)), printed)


def test_the_pages_work_when_the_games_files_cannot_be_had(past, tmp_path):
    with Server(tmp_path, "--web", "--web-files", tmp_path / "none") as server:
        next_line(server, "note: Terminals can join, but not browsers")
        home = urlsplit(results(tmp_path, "--json")["link"]).path
        assert (get(server.port).status, get(server.port, home).status) == (503, 200)


@pytest.mark.posix
def test_a_terminal_shows_the_link_and_a_tunnels_goes_with_the_server(tmp_path):
    cloudflared, folder = Cloudflared(tmp_path / "bin"), tmp_path / "data"
    flags = "--host=127.0.0.1", "--port=0", "--tunnel", "--web", "--web-files", tmp_path / "none"
    hasty = "from twinwell_server.reach import tunnel; tunnel._PUBLISH_SECONDS = 0"
    program = [sys.executable, "-c", f"{hasty}; import twinwell_server.__main__"]
    path = {"PATH": cloudflared.environment["PATH"]}
    with Terminal("--data-dir", folder, *flags, program=program, env=path) as terminal:
        terminal.wait_until(lambda: f"results: {cloudflared.link(1)}".encode() in terminal.output)
        link = results(folder, "--json")["link"]
        assert link.startswith(cloudflared.link(1))
        terminal.wait_until(lambda: f"results: {link}".encode() in terminal.output)
        terminal.send("\x03")
        terminal.finish()
    later = urlsplit(results(folder, "--json")["link"])
    assert (later.hostname, later.path) == ("127.0.0.1", urlsplit(link).path)

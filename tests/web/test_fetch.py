"""Fetching the pinned files. The CDN is a stand-in on loopback."""

import json
import os
import shutil
import sys
from hashlib import sha256

import pytest

from tests.support.processes import Server, run
from tests.support.sockets import Raw
from tests.support.web import get, next_line, stand_in_cdn, web_files
from twinwell_server.web import pins
from twinwell_server.web.fetch import read_folder

WHEEL = "/pyodide/v314.0.8/full/{}-cp314-cp314-pyemscripten_2026_0_wasm32.whl"


@pytest.fixture
def on_cdn():
    files = read_folder(web_files())
    return {
        f"/npm/{package.spec}/{path}": files[path.rpartition("/")[2]]
        for package in pins.PACKAGES
        for path in package.files
    } | {
        WHEEL.format("msgspec-0.20.0"): files["msgspec.whl"],
        WHEEL.format("msgpack-1.1.2"): files["msgpack.whl"],
    }


@pytest.fixture
def no_tools(tmp_path):
    """An environment with no npm, and a pip that has nowhere to look."""
    return {**os.environ, "PATH": str(tmp_path), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}


def fetch(folder, cdn, environment):
    return run("tetris-server", "--fetch-web-files", folder, "--web-cdn", cdn, env=environment)


def test_npm_and_pip_give_the_pinned_files_and_pyodide_names_the_cdns_wheels():
    files = read_folder(web_files())
    lock = json.loads(files["pyodide-lock.json"])["packages"]
    for wheel in pins.WHEELS:
        assert sha256(files[f"{wheel.project}.whl"]).hexdigest() == wheel.from_pip.sha256
        assert lock[wheel.project]["sha256"] == wheel.from_cdn.sha256
        path = WHEEL.format(f"{wheel.project}-{wheel.from_cdn.version}")
        assert path.endswith("/" + lock[wheel.project]["file_name"])


def test_without_them_the_server_fetches_from_the_cdn_once(tmp_path, program, on_cdn, no_tools):
    with stand_in_cdn(on_cdn) as (cdn, asked):
        for fetches in (True, False):
            flags = "--web", "--web-cdn", cdn
            with Server(tmp_path / "data", *flags, program=program, env=no_tools) as server:
                next_line(server, "in a browser: ")
                assert get(server.port).status == 200
                assert any("(7 of 7)" in line for line in server.announcement) == fetches
    assert sorted(asked) == sorted(on_cdn)


def test_only_a_damaged_file_is_fetched_again(tmp_path, on_cdn, no_tools):
    folder = shutil.copytree(web_files(), tmp_path / "files")
    (folder / "addon-unicode11.mjs").write_text("damaged")
    with stand_in_cdn(on_cdn) as (cdn, asked):
        assert "--web-files" in fetch(folder, cdn, no_tools).stdout
    assert asked == ["/npm/@xterm/addon-unicode11@0.9.0/lib/addon-unicode11.mjs"]
    assert read_folder(folder) == read_folder(web_files())
    assert sys.platform == "win32" or (folder / "addon-unicode11.mjs").stat().st_mode & 0o004


def test_a_file_with_another_hash_is_not_kept(tmp_path, on_cdn, no_tools):
    with stand_in_cdn({path: data + b"!" for path, data in on_cdn.items()}) as (cdn, _):
        finished = fetch(tmp_path / "files", cdn, no_tools)
    assert finished.returncode == 1
    assert "does not have its pinned SHA-256" in finished.stderr
    assert not list((tmp_path / "files").iterdir())


async def test_when_fetching_fails_it_says_why_and_terminals_play(tmp_path, program, no_tools):
    with stand_in_cdn({}) as (cdn, _):
        flags = "--web", "--web-cdn", cdn
        with Server(tmp_path / "data", *flags, program=program, env=no_tools) as server:
            why = next_line(server, "note: Terminals can join, but not browsers: ")
            assert "npm is not installed" in why
            assert "404" in why
            assert get(server.port).status == 503
            assert await (await Raw.open(server.port, "ada")).is_answered()


def test_a_ready_folder_is_checked_but_never_filled(tmp_path, program, no_tools):
    with stand_in_cdn({}) as (cdn, asked):
        flags = "--web", "--web-files", tmp_path / "empty", "--web-cdn", cdn
        with Server(tmp_path / "data", *flags, program=program, env=no_tools) as server:
            assert "--fetch-web-files" in next_line(server, "note: Terminals can join")
    assert not asked

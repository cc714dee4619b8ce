"""Compiling a tab's modules on the host, by each of the real programs that can."""

import io
import json
import marshal
import shutil
import zipfile
from functools import partial

import pytest

from tests.support.web import get, web_files, web_server
from twinwell_server.web import bundle, bytecode, pins
from twinwell_server.web.fetch import WebFilesError

MAGIC_OF_3_14 = (3627).to_bytes(2, "little") + b"\r\n"
WAYS = {
    "our Python": bytecode.by_our_python,
    "Node.js": bytecode.by_node,
    "Deno": partial(bytecode.by_deno, report=print),
}


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """This installation has one module more than the folder of files has bytecode for."""
    (tmp_path / "newcomer.py").write_text("ANSWER = 6 * 7\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(bundle, "LIBRARIES", (*bundle.LIBRARIES, "newcomer"))
    return {"newcomer.py": (tmp_path / "newcomer.py").read_bytes()}


async def never(folder):
    raise AssertionError("there was nothing to compile")


def table(files):
    return marshal.loads(files["bundled"])


@pytest.mark.parametrize("way", WAYS)
async def test_each_way_compiles_only_what_is_new_and_only_once(tmp_path, edited, way, user_pip):
    if way == "our Python" and not bytecode.IS_THE_TABS_PYTHON:
        pytest.skip(f"needs Python {pins.PYTHON}")

    async def watched(folder):
        assert zipfile.ZipFile(folder / "sources.zip").namelist() == ["newcomer.py"]
        await WAYS[way](folder)

    made = await bytecode.find_or_make(web_files(), tmp_path / "kept", [watched])
    assert table(bytecode.with_bytecode(edited, made))["newcomer.py"].startswith(MAGIC_OF_3_14)
    assert await bytecode.find_or_make(web_files(), tmp_path / "kept", [never]) == made


async def test_a_source_that_has_changed_is_served_rather_than_its_old_bytecode(tmp_path, edited):
    made = await bytecode.find_or_make(web_files(), tmp_path / "kept", [bytecode.by_node])
    files = bytecode.with_bytecode({"newcomer.py": b"ANSWER = 43\n"}, made)
    assert (files["newcomer.py"], table(files)) == (b"ANSWER = 43\n", {})


@pytest.mark.parametrize("damage", [lambda data: data[:1000], lambda data: data[:200] + data[208:]])
async def test_a_damaged_file_of_bytecode_is_made_again(tmp_path, edited, damage):
    kept, ways = tmp_path / "kept", [bytecode.by_node]
    made = await bytecode.find_or_make(web_files(), kept, ways)
    (kept / bytecode.FILE).write_bytes(damage((kept / bytecode.FILE).read_bytes()))
    assert await bytecode.find_or_make(web_files(), kept, ways) == made


async def test_a_way_that_fails_gives_way_and_at_worst_the_log_says_why(tmp_path, edited, caplog):
    async def fail(folder):
        raise WebFilesError("it is too old")

    rest = await bytecode.find_or_make(web_files(), tmp_path / "kept", [fail])
    assert "start more slowly, with no bytecode: it is too old" in caplog.text
    every = await bytecode.find_or_make(web_files(), tmp_path / "kept", [fail, bytecode.by_node])
    assert len(every) == len(rest) + 1


async def test_deno_leaves_nothing_behind(tmp_path, edited, monkeypatch, user_pip):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    await bytecode.find_or_make(web_files(), tmp_path / "kept", [WAYS["Deno"]])
    assert [path.name for path in (tmp_path / "kept").iterdir()] == [bytecode.FILE]
    assert not (tmp_path / "cache").exists()


async def test_a_deno_with_another_hash_is_not_run(tmp_path, monkeypatch, user_pip):
    monkeypatch.setattr(pins, "DENO_WHEELS", set())
    with pytest.raises(WebFilesError, match="pinned SHA-256"):
        await bytecode.by_deno(tmp_path, print)
    assert [path.suffix for path in tmp_path.iterdir()] == [".whl"]


def test_a_ready_folder_with_no_bytecode_is_left_alone_and_tabs_get_no_source(tmp_path):
    without = shutil.ignore_patterns(bytecode.FILE)
    folder = shutil.copytree(web_files(), tmp_path / "files", ignore=without)
    with web_server(tmp_path / "data", "--web-files", folder) as server:
        page = get(server.port).body.decode()
        [url] = [each for each in page.split('"') if each.endswith("/manifest.json")]
        manifest = json.loads(get(server.port, url).body)
        game = zipfile.ZipFile(
            io.BytesIO(get(server.port, manifest["files"]["game.zip"]["url"]).body)
        )
    assert not manifest["hasSources"]
    assert not [name for name in game.namelist() if name.endswith(".py")]
    assert "twinwell_engine/well.py" in marshal.loads(game.read("bundled"))
    assert not (folder / bytecode.FILE).exists()
    assert (tmp_path / "data" / "web" / bytecode.FILE).exists()


def test_the_host_is_told_of_the_wait_only_when_there_is_something_to_compile(tmp_path):
    folder = shutil.copytree(web_files(), tmp_path / "files")
    with zipfile.ZipFile(web_files() / bytecode.FILE) as whole:
        all_but_one = {name: whole.read(name) for name in whole.namelist()[1:]}
    (folder / bytecode.FILE).write_bytes(bundle.as_zip(all_but_one))
    for is_told in (True, False):
        with web_server(tmp_path / "data", "--web-files", folder) as server:
            assert any("Compiling the game" in line for line in server.announcement) == is_told

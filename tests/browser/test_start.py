"""What a tab loads on its way to the room, with the server's bytecode and without it."""

import json
import os
import shutil

import pytest

from tests.support.browser import INSECURE_HOST, Tab
from tests.support.processes import Server
from tests.support.web import next_line, web_files
from twinwell_client.browser.preloader import STEPS
from twinwell_server.web import bundle, bytecode
from twinwell_server.web.fetch import read_folder

# Those that have really run, as the door opens.
NOTE_MODULES = """
const list = `import sys
" ".join(n for n, m in sys.modules.items() if "__builtins__" in getattr(m, "__dict__", ()))`;
new MutationObserver(() => {
  if (document.getElementById("door")?.hidden) window.loaded ??= twinwell.python.runPython(list);
}).observe(document, { subtree: true, attributeFilter: ["hidden"] });
"""
PUT_OFF_ONES_WORK = """
import importlib, sitecustomize, wcwidth
assert list(wcwidth.iter_line_breaks("two words"))
for name, taken in sitecustomize._PUT_OFF.items():
    module = importlib.import_module(name)
    if name not in ("asyncio", "pyodide.webloop"):  # a tab has no asyncio
        assert not hasattr(module, "no_such_name")  # which loads it
        for each in taken:
            assert "_LateLoader" not in repr(getattr(module, each)), each
" ".join(sitecustomize._PUT_OFF)"""
KEPT_BYTECODE = """new Promise((resolve) => {
  indexedDB.open("/bytecode").onsuccess = ({ target: { result } }) => {
    const request = result.transaction("files").objectStore("files").getAllKeys();
    request.onsuccess = () => resolve(request.result.join());
  };
})"""


def python(tab, script):
    return tab.run(f"twinwell.python.runPython({json.dumps(script)})")


def test_what_is_put_off_stays_so_to_the_room_and_then_works(join, browser):
    """It fails if the Pyodide or wcwidth that is served has moved what `sitecustomize` names."""
    tab = join("attic", "ivy", user=browser.new_user(), script=NOTE_MODULES)
    loaded = set(tab.run("loaded").split())
    assert {"typing", "twinwell_client.screens.online.root"} <= loaded
    assert loaded & set(python(tab, PUT_OFF_ONES_WORK).split()) == set()
    assert loaded.isdisjoint(f"twinwell_client.{step.lstrip('.')}" for step in STEPS)
    assert loaded.isdisjoint(["tomlkit", "wcwidth", "random", "shutil", "tempfile"])


def test_a_round_is_loaded_while_the_player_waits(join):
    tab = join("porch", "kim")
    has_round = "import sys; 'twinwell_client.screens.online.round' in sys.modules"
    tab.wait_until(lambda: python(tab, has_round))


def test_the_library_that_is_served_has_all_that_the_game_imports(join):
    files = bundle.take_modules(read_folder(web_files()))["game.zip"]
    paths = [name.removesuffix(".py") for name in files if name.endswith(".py")]
    names = [path.removesuffix("/__init__").replace("/", ".") for path in paths]
    script = f"""
import importlib, json
lacking = dict()
for name in {names}:
    try:
        importlib.import_module(name)
    except Exception as error:
        lacking[name] = repr(error)
json.dumps(lacking)"""
    lacking = json.loads(python(join("library", "lee"), script))
    assert len(names) > 300
    assert lacking == {}


@pytest.mark.skipif(bytecode.IS_THE_TABS_PYTHON, reason="this Python always has bytecode")
def test_with_no_bytecode_from_the_server_a_tab_makes_and_keeps_its_own(browser, tmp_path):
    without = shutil.ignore_patterns(bytecode.FILE)
    folder = shutil.copytree(web_files(), tmp_path / "files", ignore=without)
    flags = "--web", "--web-files", folder, "--open"
    with Server(tmp_path / "data", *flags, env={**os.environ, "PATH": str(tmp_path)}) as server:
        next_line(server, "in a browser: ")
        assert "browsers will start more slowly" in server.log
        with Tab(browser, f"http://{INSECURE_HOST}:{server.port}/slow?name=mo") as tab:
            tab.wait_for("★ mo")
            tab.wait_until(lambda: "online/round" in tab.run(KEPT_BYTECODE), seconds=tab.patience)
            tab.reload()
            tab.wait_for("★ mo")
            assert tab.errors == []

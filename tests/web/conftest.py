import os
import sys

import pytest
import trio

from tests.support.web import USER_ENVIRONMENT, web_files
from twinwell_server.web.bytecode import find_or_make
from twinwell_server.web.site import Site

PAGE = {
    "index.html": '<link rel="stylesheet" href="page.css"><script src="page.js"></script>',
    "twinwell.webmanifest": "{}",
    "page.js": "console.log('here')",
    "page.css": "body { margin: 0 }",
}


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    """A page of the tests' own, so that they say nothing of what the real one holds."""
    folder = tmp_path_factory.mktemp("page")
    for name, text in PAGE.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="session")
def program(page):
    """`tetris-server`, serving that page."""
    script = (
        "import pathlib, twinwell_server.web.bundle as bundle;"
        f"bundle.page_folder = lambda: pathlib.Path({str(page)!r});"
        "import twinwell_server.__main__"
    )
    return [sys.executable, "-c", script]


@pytest.fixture(scope="session")
def site(page):
    loaded = Site()
    loaded.load(web_files(), page, trio.run(find_or_make, web_files(), page, []))
    return loaded


@pytest.fixture(autouse=True)
def _no_internal_error(caplog):
    yield
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
def user_pip(monkeypatch):
    """With the user's own mirror, whose settings are in their home folder."""
    for name in os.environ.keys() - USER_ENVIRONMENT.keys():
        monkeypatch.delenv(name)
    for name, value in USER_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)

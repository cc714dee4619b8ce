import pytest

from tests.support.browser import CHROMIUM, INSECURE_HOST, Browser, Tab
from tests.support.web import web_server

PASSWORD = "open sesame"


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """Shared, with its cache and storage, so that only a server's first tab starts cold."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH: see .ci/install-packages")
    with Browser(tmp_path_factory.mktemp("chromium")) as running:
        yield running


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """One for each file, so that no name, record or setting of another file's is in the way."""
    with web_server(tmp_path_factory.mktemp("server"), "--password", PASSWORD) as running:
        running.password = PASSWORD
        running.page = f"http://{INSECURE_HOST}:{running.port}"
        yield running


@pytest.fixture
def join(browser, server):
    """Opens a tab in a room, and fails if the page reported any error by the end of the test."""
    tabs = []

    def join(room, name, query="", kind=Tab, **options):
        link = f"{server.page}/{room}?name={name}{query}#password=open%20sesame"
        tabs.append(kind(browser, link, **options))
        tabs[-1].wait_for("★", name)
        return tabs[-1]

    yield join
    errors = [error for tab in tabs for error in tab.errors]
    for tab in tabs:
        tab.close()
    assert errors == []

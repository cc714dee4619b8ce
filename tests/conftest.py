import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.processes import Server
from tests.support.proxies import caddy, nginx  # noqa: F401 - fixtures
from twinwell_client.cells.canvas import hide

# TWINWELL_EXAMPLES=20000 turns every property test into a long run with fresh seeds.
EXAMPLES = int(os.environ.get("TWINWELL_EXAMPLES", "0"))
settings.register_profile(
    "twinwell",
    max_examples=EXAMPLES or 60,
    derandomize=not EXAMPLES,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("twinwell")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test, and every process that it starts, has an empty home folder of its own."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if (
            name.startswith(("XDG_", "TWINWELL_", "SSH_", "DISPLAY", "WAYLAND_", "container"))
            and name != "TWINWELL_VECTORS"
        ):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_veil():
    """It is the process's, so one that a test has left down would reach the next."""
    hide(None)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "server") as running:
        yield running

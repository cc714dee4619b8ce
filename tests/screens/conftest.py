import pytest

from tests.support.rooms import world_in
from tests.support.whole_client import WholeClient


@pytest.fixture
def world(tmp_path):
    with world_in(tmp_path / "server") as made:
        yield made


@pytest.fixture
def start(world, tmp_path):
    """Starts a player's client with these arguments. Each name has a computer of its own."""

    def start(*arguments, name="ada", **options):
        return WholeClient(world, tmp_path / name, *arguments, "--name", name, **options)

    return start


@pytest.fixture
def join(start):
    return lambda name, *flags, **options: start("server", *flags, name=name, **options)

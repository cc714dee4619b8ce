import pytest

from tests.support.simulation import World
from tests.support.sockets import Host


@pytest.fixture
def world(tmp_path):
    made = World(tmp_path)
    yield made
    made.history.close()


@pytest.fixture
async def host(nursery, tmp_path, caplog):
    yield Host(nursery, tmp_path)
    assert not [record for record in caplog.get_records("call") if record.exc_info]

from contextlib import closing

import pytest

from tests.support.past import Past
from twinwell_server.history.store import Store


@pytest.fixture
def past(tmp_path):
    with closing(Store(tmp_path, 10**7)) as store:
        store.database.execute("PRAGMA synchronous = OFF")
        yield Past(store)

import json
import shutil
from pathlib import Path

import pytest

from tests.stored.reading import set_age

STORED = Path(__file__).parent


@pytest.fixture
def stored(request, tmp_path):
    """A copy of the set that the test's parameter names, as if its server had just stopped."""
    folder = tmp_path / "stored"
    if request.param == "schema-2":
        shutil.copytree(STORED / "0.1.0", folder)
        shutil.copy(STORED / "schema-2/history.sqlite", folder / "server")
    else:
        shutil.copytree(STORED / request.param, folder)
    for path in folder.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)  # as they were written; git keeps no modes
    set_age(folder, 0)
    return folder


@pytest.fixture
def shown(stored):
    """What the release itself showed of them."""
    return json.loads((stored / "shown.json").read_text(encoding="utf-8"))

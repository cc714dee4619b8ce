"""Today's Twinwell beside the released one, through commands and the public interface alone."""

import sys
from pathlib import Path

import pytest

from tests.release.versions import Version
from tests.support import release


@pytest.fixture(scope="session")
def released():
    try:
        return Version(release.bin_folder())
    except release.NoHistoryError as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="session")
def today():
    return Version(Path(sys.executable).parent)

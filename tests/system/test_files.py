import os

import pytest

from tests.support.disks import NOBODY
from twinwell_system.files import write_whole


@pytest.mark.skipif(getattr(os, "geteuid", lambda: 1)() != 0, reason="needs root")
def test_what_root_writes_into_a_services_folder_is_the_services(tmp_path):
    os.chown(tmp_path, NOBODY, NOBODY)
    write_whole(tmp_path / "password.json", b"{}")
    written = (tmp_path / "password.json").stat()
    assert (written.st_uid, written.st_mode & 0o777) == (NOBODY, 0o600)

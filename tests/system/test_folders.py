import os
import stat
import sys

import pytest

from twinwell_system.files import write_whole
from twinwell_system.folders import NoHomeError, config_folder, data_folder

pwd = pytest.importorskip("pwd")
FOLDERS = [(data_folder, "XDG_DATA_HOME"), (config_folder, "XDG_CONFIG_HOME")]


@pytest.mark.parametrize(("folder", "variable"), FOLDERS)
def test_with_no_home_the_error_names_what_to_set(folder, variable, monkeypatch):
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    with pytest.raises(NoHomeError, match=f"set HOME or {variable}"):
        folder()


@pytest.mark.parametrize(("folder", "variable"), FOLDERS)
def test_on_macos_files_are_found_wherever_they_are(folder, variable, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv(variable, str(tmp_path / "xdg"))
    monkeypatch.setattr(sys, "platform", "darwin")
    for place in ("Library/Application Support/twinwell", "xdg/twinwell"):
        (tmp_path / place).mkdir(parents=True)
        assert folder() == tmp_path / place


def test_every_folder_that_gained_a_name_is_synced_after_it_did(tmp_path, monkeypatch):
    path, synced, fsync = tmp_path / "data" / "replays" / "1.twr", {}, os.fsync

    def note(descriptor):
        fsync(descriptor)
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            synced[os.fstat(descriptor).st_ino] = os.listdir(descriptor)  # noqa: PTH208

    monkeypatch.setattr(os, "fsync", note)
    write_whole(path, b"round")
    for each in (path, *path.parents[:2]):
        assert each.name in synced[each.parent.stat().st_ino]

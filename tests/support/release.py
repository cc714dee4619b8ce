"""The released Twinwell, installed from git history into an environment of its own.

subprocess.run([release.bin_folder() / "tetris-client", "--version"])
"""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from shutil import rmtree, unpack_archive, which

from filelock import FileLock

COMMIT = "bfdb180f576551fa3fefad9d05270baff5dd1dbc"

_ROOT = Path(__file__).resolve().parents[2]
_CACHE = _ROOT / ".venv-release"
_FOLDER = _CACHE / COMMIT[:7]
# Taken before any test is given an empty home folder, where git and pip would find no settings.
_USERS_VARIABLES = dict(os.environ)


class NoHistoryError(Exception):
    """This copy of the project is an archive or a shallow clone."""


def bin_folder():
    """Where the released commands and their `python` are. The first call installs them."""
    return _installed() / "venv" / "bin"


def source_folder():
    return _installed() / "source"


@cache
def _installed():
    if not which("git") or _run("git", "cat-file", "-e", COMMIT).returncode:
        raise NoHistoryError(f"the release, commit {COMMIT[:7]}, is not in this copy's git history")
    # A virtual environment survives neither a move nor a change of Python.
    stamp, wanted = _FOLDER / "installed", f"{_FOLDER} {sys.version}"
    _CACHE.mkdir(exist_ok=True)
    with FileLock(_CACHE / "lock"):
        if not stamp.exists() or stamp.read_text() != wanted:
            _install()
            stamp.write_text(wanted)
    return _FOLDER


def _install():
    archive, source, venv = _FOLDER / "source.zip", _FOLDER / "source", _FOLDER / "venv"
    rmtree(_FOLDER, ignore_errors=True)
    _FOLDER.mkdir()
    _step("git", "archive", "--output", archive, COMMIT)
    unpack_archive(archive, source)
    _step(sys.executable, "-m", "venv", venv)
    pip = venv / "bin" / "python", "-m", "pip"
    _step(*pip, "install", "--no-cache-dir", "--constraint", source / "constraints.txt", source)


def _step(*words):
    done = _run(*words)
    if done.returncode:
        raise RuntimeError(f"could not install the release:\n{done.stdout}{done.stderr}")


def _run(*words):
    return subprocess.run(
        words, cwd=_ROOT, env=_USERS_VARIABLES, capture_output=True, text=True, check=False
    )

"""Checks against results recorded from other engines, which are not part of the project."""

import json
import os
from pathlib import Path

import pytest

DEFAULT_FOLDER = Path(__file__).resolve().parents[3] / "shared" / "vectors"


@pytest.fixture
def vectors_folder():
    folder = Path(os.environ.get("TWINWELL_VECTORS") or DEFAULT_FOLDER)
    if not folder.is_dir():
        pytest.skip(f"no test vectors in {folder}; name their folder in TWINWELL_VECTORS")
    return folder


@pytest.fixture
def vectors(vectors_folder):
    """Loads a file by name: a list of cases, or the one value of a .json file."""

    def load(name):
        text = (vectors_folder / name).read_text(encoding="utf-8-sig")
        if name.endswith(".json"):
            return json.loads(text)
        cases = [json.loads(line) for line in text.splitlines() if line.strip()]
        assert cases, f"{name} holds no cases"
        return cases

    return load

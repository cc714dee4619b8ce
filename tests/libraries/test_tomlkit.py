"""What sets the lower bound of tomlkit in pyproject.toml."""

import tomllib

import pytest

from tests.support.by_sight import choose, leave
from tests.support.terminal import ENTER, Terminal


@pytest.mark.parametrize("last_line", ["handling.das_ms = 100", "handling.das_ms = 100 # quick"])
def test_a_name_is_saved_into_settings_that_lack_a_final_newline(last_line, tmp_path):
    path = tmp_path / "config.toml"
    path.write_text(last_line)
    with Terminal("--config", path, env={"NO_COLOR": "1", "LOGNAME": "bob"}) as client:
        choose(client, "Settings")
        choose(client, "Name")
        client.send("by", ENTER)
        client.wait_until(lambda: "bobby" in path.read_text(), "the save")
        leave(client)
    assert tomllib.loads(path.read_text()) == {"name": "bobby", "handling": {"das_ms": 100}}

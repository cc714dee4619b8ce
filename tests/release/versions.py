"""The commands of one installed version, and what a player does with any of them."""

import json
import subprocess
from contextlib import contextmanager

from tests.support.processes import PATIENCE, Server
from tests.support.terminal import CTRL_C, DOWN, DROP, ENTER, Terminal


class Version:
    def __init__(self, bin_folder):
        self._bin = bin_folder

    def client(self, *arguments, **variables):
        program = [self._bin / "tetris-client"]
        return Terminal(*arguments, program=program, env={"NO_COLOR": "1", **variables})

    def server(self, data_dir, port=0):
        return Server(data_dir, port=port, program=[self._bin / "tetris-server"])

    @contextmanager
    def start(self, name, *arguments):
        words, pipe = [self._bin / name, *map(str, arguments)], subprocess.PIPE
        with subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def output(self, name, *arguments):
        with self.start(name, *arguments) as process:
            return output_of(process)

    def replay_info(self, path):
        """Of a replay that this version has verified."""
        self.output("tetris-replay", "verify", path)
        return json.loads(self.output("tetris-replay", "info", "--json", path))


def output_of(process):
    """Of a command that must succeed, with no warning."""
    output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, errors) == (0, "")
    return output


def drop_until(client, text):
    client.wait_until(lambda: text in client.text or client.send(DROP), text)


def leave(client):
    client.send(CTRL_C)
    assert client.finish() == (0, "")


def move_to(client, label):
    """By sight, so that a menu may gain entries. Every earlier key must have shown its effect."""

    def chosen():
        return "".join(cell.data for row in client.cells for cell in row if cell.reverse)

    client.wait_for(label)
    for _ in client.cells:
        if label in (before := chosen()):
            return
        client.send(DOWN)
        client.wait_until(lambda before=before: chosen() != before, "the next entry")
    raise AssertionError(f"{label} cannot be chosen:\n{client.text}")


def choose(client, label):
    move_to(client, label)
    client.send(ENTER)

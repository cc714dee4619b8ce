"""The commands of one install of Twinwell: this one, or any other virtual environment."""

import subprocess
import sys
from pathlib import Path

from tests.support.processes import PATIENCE, Server
from tests.support.terminal import Terminal


class Install:
    def __init__(self, venv=sys.prefix):
        self._bin = Path(venv).absolute() / "bin"
        if not (self._bin / "tetris-client").exists():
            raise ValueError(f"{venv} is not a virtual environment that has Twinwell")

    def command(self, name):
        return str(self._bin / name)

    def program(self, name):
        """A PYTHONPATH that names this checkout would have another install run our code."""
        if self._bin.parent == Path(sys.prefix):
            return [self.command(name)]
        python = [self.command("python"), "-E"]
        return python if name == "python" else [*python, self.command(name)]

    def client(self, *arguments, **variables):
        program = self.program("tetris-client")
        return Terminal(*arguments, program=program, env={"NO_COLOR": "1", **variables})

    def server(self, data_dir, *flags, **options):
        return Server(data_dir, *flags, program=self.program("tetris-server"), **options)

    def output(self, name, *arguments):
        """Of a command that must succeed, with no warning."""
        words = [*self.program(name), *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, check=False)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout

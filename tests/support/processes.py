"""The real commands, in processes of their own, on loopback."""

import subprocess
import sysconfig
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from twinwell_client.invitation import Invitation

PATIENCE = 30  # seconds; only a failing test waits this long


def command(name):
    return str(Path(sysconfig.get_path("scripts"), name))


def run(name, *arguments, **options):
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(
        [command(name), *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=4 * PATIENCE,
        check=False,
        **options,
    )


def wait_until(condition, what="the condition", seconds=PATIENCE):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


@contextmanager
def bots_in_a_match(address, *flags, names=("ann", "bob"), **options):
    """Two real bots play to 1. Yields the first, which prints a line once that is over."""
    common = [command("tetris-bot"), address, "--first-to=1", "--rounds=1", "--json", *flags]
    with ExitStack() as stack:
        bots = []
        for name, level in zip(names, (10, 1), strict=True):
            words = [*common, f"--name={name}", f"--level={level}", "--pps=20"]
            bots.append(subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **options))
            stack.enter_context(bots[-1])
            stack.callback(bots[-1].kill)
        yield bots[0]


class Server:
    """`tetris-server` on a free port, as a context manager."""

    def __init__(self, data_dir, *flags, port=0, program=None, **options):
        self.data_dir = Path(data_dir)
        self._log = tempfile.NamedTemporaryFile("a", delete=False)  # noqa: SIM115 - see __exit__
        where = ["--host", "127.0.0.1", "--port", str(port), "--data-dir", str(data_dir)]
        self.process = subprocess.Popen(
            [*(program or [command("tetris-server")]), *where, *map(str, flags)],
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            **options,
        )
        self.announcement = []
        for line in self.process.stdout:
            self.announcement.append(line.strip())
            if line.startswith("fingerprint:"):
                break
        assert self.announcement, self.log
        self.address = self.announcement[0].removeprefix("listening on ")
        self.port = int(self.address.rpartition(":")[2])
        self.fingerprint = self.announcement[-1].split()[-1]

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def operate(self, *flags):
        """One of the operator's commands, on this server's folder."""
        return run("tetris-server", "--data-dir", self.data_dir, *flags)

    @property
    def invitation(self):
        return Invitation.parse(self.operate("--invitation").stdout)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        log = self.log
        self._log.close()
        Path(self._log.name).unlink()
        assert "Traceback" not in log, log

"""A server as a process of ours. It stops when its input closes, so it never outlives us."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence

from twinwell_system.loopback import own_address
from twinwell_system.process import DETACHED

from ..address import Address
from ..asyncio_runtime import AsyncioRuntime
from .child import Child
from .launcher import Hosted, Stop

_EXIT_SECONDS = 3.0


def start_server(
    runtime: AsyncioRuntime,
    environment: Mapping[str, str],
    flags: Sequence[str] | None,
    password: str,
    ready: Callable[[Hosted], None],
    failed: Callable[[str], None],
) -> Stop:
    """Given its first two arguments, this is a `Launcher`."""
    from tempfile import TemporaryDirectory

    # The password goes in the environment, where other users cannot list it.
    environment = {**environment, "TWINWELL_PASSWORD": password, "PYTHONIOENCODING": "utf-8"}

    async def serve(flags: Sequence[str]) -> None:
        command = [sys.executable, "-P", "-m", "twinwell_server", *flags]
        command += ["--json-ready", "--exit-with-stdin"]
        try:
            child = await Child.start(command, env=environment, **DETACHED)
        except OSError as error:
            failed(f"cannot start another process: {error.strerror}")
            return
        try:
            async for line in child.stdout:
                if line.startswith(b"{"):
                    ready(_hosted(line))
            if status := await child.wait():
                said = child.last_error.removeprefix("tetris-server: ").removeprefix("error: ")
                failed(said or f"it ended with {status}")
        finally:
            await child.end(_EXIT_SECONDS)

    async def serve_throwaway() -> None:
        try:
            temporary = TemporaryDirectory(prefix="twinwell-", ignore_cleanup_errors=True)
        except OSError as error:
            failed(f"cannot make a temporary folder: {error.strerror}")
            return
        with temporary as folder:
            # A game against a bot is nobody's news, whatever TWINWELL_WEBHOOK says.
            await serve(["--host=127.0.0.1", "--port=0", f"--data-dir={folder}", "--webhook="])

    return runtime.spawn(serve_throwaway() if flags is None else serve(flags)).cancel


def _hosted(line: bytes) -> Hosted:
    facts = json.loads(line)
    address = Address(own_address(facts["host"]), facts["port"])
    return Hosted(address, facts["fingerprint"], facts["password"], facts["operators_key"])

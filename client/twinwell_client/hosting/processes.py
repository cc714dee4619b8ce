"""A server as a process of ours. It stops when its input closes, so it never outlives us."""

import json
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack

from twinwell_system.loopback import own_address
from twinwell_system.process import DETACHED

from ..address import Address
from ..asyncio_runtime import AsyncioRuntime
from .child import running
from .launcher import Failed, Hosted, Stop

_EXIT_SECONDS = 3.0


class Processes:
    """Secrets go in the environment, where other users cannot list them."""

    def __init__(self, runtime: AsyncioRuntime, environment: Mapping[str, str]) -> None:
        self._runtime, self._environment = runtime, environment

    def server(
        self,
        flags: Sequence[str] | None,
        password: str,
        ready: Callable[[Hosted], None],
        failed: Failed,
    ) -> Stop:
        def hear(line: bytes) -> None:
            facts = json.loads(line)
            address = Address(own_address(facts["host"]), facts["port"])
            secrets = facts["password"], facts["operators_key"]
            ready(Hosted(address, facts["fingerprint"], *secrets))

        async def serve(flags: Sequence[str] | None) -> None:
            with ExitStack() as stack:
                if flags is None:
                    folder = tempfile.TemporaryDirectory(
                        prefix="twinwell-", ignore_cleanup_errors=True
                    )
                    flags = [
                        "--host=127.0.0.1",
                        "--port=0",
                        f"--data-dir={stack.enter_context(folder)}",
                    ]
                command = [sys.executable, "-P", "-m", "twinwell_server", *flags]
                await self._run(
                    [*command, "--json-ready", "--exit-with-stdin"], password, hear, failed
                )

        return self._runtime.spawn(serve(flags)).cancel

    async def _run(
        self, command: list[str], password: str, hear: Callable[[bytes], None], failed: Failed
    ) -> None:
        environment = {
            **self._environment,
            "TWINWELL_PASSWORD": password,
            "PYTHONIOENCODING": "utf-8",
        }
        try:
            async with running(command, _EXIT_SECONDS, env=environment, **DETACHED) as child:
                async for line in child.stdout:
                    if line.startswith(b"{"):
                        hear(line)
                if status := await child.wait():
                    said = child.last_error.removeprefix("tetris-server: ").removeprefix("error: ")
                    failed(said or f"it ended with {status}")
        except OSError as error:
            failed(f"cannot start another process: {error.strerror}")

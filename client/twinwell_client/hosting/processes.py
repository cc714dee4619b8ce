"""Servers and bots as processes of ours. Each stops when its standard input closes, so none
outlives us, however we end."""

import json
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from ..address import Address
from ..asyncio_runtime import AsyncioRuntime
from .child import running
from .launcher import Failed, Hosted, Stop

_EXIT_SECONDS = 3.0
_NEW_PROCESS_GROUP, _NO_WINDOW = 0x200, 0x8000000
# So that Ctrl-Z, Ctrl-C and closing this window do not stop everyone's game with no goodbye.
_DETACHED: dict[str, Any] = (
    {"creationflags": _NEW_PROCESS_GROUP | _NO_WINDOW}
    if sys.platform == "win32"
    else {"start_new_session": True}
)
_OWN_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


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
            address = Address(_OWN_ADDRESS.get(facts["host"], facts["host"]), facts["port"])
            others = [Address.parse(each) for each in facts["addresses"]]
            page = Address.parse(facts["page_url"]) if facts["page_url"] else None
            notes = ["The link for browsers is on its way."] * (facts["page"] == "preparing")
            notes += facts["notes"]
            secrets = facts["password"], facts["operators_key"]
            ready(Hosted(address, facts["fingerprint"], others, page, notes, *secrets))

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
                words = ["twinwell_server", *flags, "--json-ready"]
                await self._run(words, {"TWINWELL_PASSWORD": password}, hear, failed)

        return self._runtime.spawn(serve(flags)).cancel

    def bot(self, flags: Sequence[str], password: str, room_password: str, failed: Failed) -> Stop:
        secrets = {"TWINWELL_PASSWORD": password, "TWINWELL_ROOM_PASSWORD": room_password}
        words = ["twinwell_client.bot", *flags]
        return self._runtime.spawn(self._run(words, secrets, lambda line: None, failed)).cancel

    async def _run(
        self,
        words: list[str],
        secrets: dict[str, str],
        hear: Callable[[bytes], None],
        failed: Failed,
    ) -> None:
        command = [sys.executable, "-P", "-m", *words, "--exit-with-stdin"]
        environment = {**self._environment, **secrets, "PYTHONIOENCODING": "utf-8"}
        try:
            async with running(command, _EXIT_SECONDS, env=environment, **_DETACHED) as child:
                async for line in child.stdout:
                    if line.startswith(b"{"):
                        hear(line)
                if status := await child.wait():
                    said = child.last_error.removeprefix("tetris-server: ").removeprefix("error: ")
                    failed(said or f"it ended with {status}")
        except OSError as error:
            failed(f"cannot start another process: {error.strerror}")

"""Servers and bots that the client starts. Each stops when its standard input closes, so none
outlives us, however we end."""

import os
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

import trio

from .address import Address
from .errors import ClientError
from .last_words import LastWords
from .terminal.system import DETACHED

_EXIT_SECONDS = 3.0


class Child:
    def __init__(self, process: trio.Process) -> None:
        self.process = process
        self.errors = LastWords(process)

    async def last_words(self) -> str:
        """Waits for it to end. Empty if it ended well."""
        status = await self.process.wait()
        await self.errors.ended.wait()
        line = self.errors.line or f"it ended with {status}"
        return line.removeprefix("tetris-server: ").removeprefix("error: ") if status else ""


@asynccontextmanager
async def child(
    module: str, arguments: Sequence[str], environment: Mapping[str, str]
) -> AsyncIterator[Child]:
    """Secrets go in the environment, where other users cannot list them."""
    try:
        process = await trio.lowlevel.open_process(
            [sys.executable, "-P", "-m", module, *arguments, "--exit-with-stdin"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **environment},
            **DETACHED,  # so that Ctrl-Z here does not stop everyone's game
        )
    except OSError as error:
        raise ClientError(f"cannot start another process: {error.strerror}") from error
    assert process.stdin
    started = Child(process)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(started.errors.read)
        try:
            yield started
        finally:
            with trio.move_on_after(_EXIT_SECONDS, shield=True):
                await process.stdin.aclose()
                await process.wait()
            process.kill()
            nursery.cancel_scope.cancel()


class Hosted(NamedTuple):
    address: Address
    fingerprint: str
    invitation: list[str]


@asynccontextmanager
async def hosted_server(flags: Sequence[str], password: str) -> AsyncIterator[Hosted]:
    async with child("twinwell_server", flags, {"TWINWELL_PASSWORD": password}) as server:
        assert server.process.stdout
        output = b""
        while not (b"fingerprint: " in output and output.endswith(b"\n")):
            if not (data := await server.process.stdout.receive_some()):
                raise ClientError(await server.last_words() or "the server did not start", "server")
            output += data
        first, *invitation, last = output.decode(errors="replace").splitlines()
        address = Address.parse(first.removeprefix("listening on "))
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address.host, address.host)
        yield Hosted(address._replace(host=host), last.split()[-1], invitation)

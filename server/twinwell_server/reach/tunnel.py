"""`--tunnel`: a quick tunnel from `cloudflared`, for as long as the server runs."""

import logging
import math
import os
import re
import shutil
import subprocess
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

import trio

from twinwell_protocol.text import tidy
from twinwell_system.loopback import own_address

from .. import limits
from .addresses import host_and_port
from .invitation import Invitation, Way

log = logging.getLogger(__name__)

# Not api.trycloudflare.com, which its errors mention.
_LINK = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com(?![\w.-])")
_REGISTERED = "Registered tunnel connection"
# From the start of a line, since it also logs the paths that guests ask for.
_FORGOTTEN = re.compile(r'\S+ ERR [\w ]+ error="Unauthorized')
_FLAGS = (
    "--no-autoupdate",
    *("--protocol", "http2"),  # its default needs UDP, which many networks block
    *("--config", str(Path(__file__).with_name("cloudflared.yml"))),  # or it reads the user's
)
_REGISTER_SECONDS = 60.0  # a new tunnel may be refused at first, and it would try for ever
# The name resolves a few seconds after that. Whoever asks too soon has the failure cached.
_PUBLISH_SECONDS = 6.0
_MOST_LINE_BYTES = 4096
_MISSING = (
    "There is no tunnel, as cloudflared is not installed. Get it with `brew install cloudflared` "
    "or `winget install Cloudflare.cloudflared`, "
    "or from github.com/cloudflare/cloudflared/releases."
)


class Tunnel:
    def __init__(self, invitation: Invitation) -> None:
        self._invitation, self._program = invitation, shutil.which("cloudflared")
        # cloudflared connects here, so its guests also come from this address.
        self.address = own_address(invitation.host)
        invitation.update(Way.TUNNEL, note="Opening a tunnel." if self._program else _MISSING)

    async def run(self) -> None:
        shortest, longest = limits.TUNNEL_RESTART_SECONDS
        pause = shortest
        while self._program:
            started = trio.current_time()
            try:
                last_line = await self._run_once(self._program)
            except OSError as error:
                last_line = error.strerror or ""
            log.warning("cloudflared stopped: %s", last_line)
            note = f"cloudflared stopped, and will be restarted with a new link: {last_line}"
            self._invitation.update(Way.TUNNEL, note=note)
            if trio.current_time() - started > longest:
                pause = shortest
            await trio.sleep(pause)
            pause = min(2 * pause, longest)

    async def _run_once(self, program: str) -> str:
        url = f"http://{host_and_port(self.address, self._invitation.port)}"
        process = await trio.lowlevel.open_process(
            [program, "tunnel", *_FLAGS, "--url", url],
            # TUNNEL_ variables are settings for the user's own tunnels.
            env={name: os.environ[name] for name in os.environ if not name.startswith("TUNNEL_")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert process.stdout
        try:
            async with process.stdout, aclosing(_lines(process.stdout)) as lines:
                last_line = await self._follow(lines)
        finally:
            process.kill()  # asked nicely, it waits half a minute for its connections
            with trio.CancelScope(shield=True):
                await process.wait()
        return last_line[:200] or f"exit status {process.returncode}"

    async def _follow(self, lines: AsyncGenerator[str, None]) -> str:
        """Returns the last line once the tunnel is of no use, though its process may run on."""
        line, link, registered = "", None, False
        async with trio.open_nursery() as nursery:
            nursery.cancel_scope.relative_deadline = _REGISTER_SECONDS
            async for line in lines:
                link = link or _LINK.search(line)
                if registered and _FORGOTTEN.match(line):
                    break
                if link and not registered and _REGISTERED in line:
                    registered, nursery.cancel_scope.deadline = True, math.inf
                    nursery.start_soon(self._publish, link[0])
            nursery.cancel_scope.cancel()
        return line

    async def _publish(self, link: str) -> None:
        await trio.sleep(_PUBLISH_SECONDS)
        self._invitation.update(Way.TUNNEL, address=link)


async def _lines(stream: trio.abc.ReceiveStream) -> AsyncGenerator[str, None]:
    unfinished = b""
    async for data in stream:
        *lines, unfinished = (unfinished[-_MOST_LINE_BYTES:] + data).split(b"\n")
        for line in filter(bytes.strip, lines):
            yield tidy(line.decode(errors="replace"))

"""Standard output: the invitation at the start, and again as it changes."""

import json
import sys
from contextlib import suppress

import trio

from ..reach.addresses import host_and_port
from ..reach.invitation import Invitation


class Announcer:
    def __init__(self, invitation: Invitation, extra_lines: list[str], as_json: bool) -> None:
        self._invitation, self._extra_lines, self._as_json = invitation, extra_lines, as_json
        # Output that no person is watching usually ends up in a log.
        self._with_password = sys.stdout.isatty()
        self._said: list[str] = []

    def begin(self) -> None:
        invitation = self._invitation
        lines = self._said = self._lines()
        if not self._as_json:
            listening = f"listening on {host_and_port(invitation.host, invitation.port)}"
            lines = [listening, *lines, f"fingerprint: {invitation.fingerprint}"]
        _write(lines)

    async def follow(self) -> None:
        """Writes on a thread, as nobody may be reading."""
        while True:
            changed, lines = self._invitation.changed, self._lines()
            news, self._said = [line for line in lines if line not in self._said], lines
            if news:
                await trio.to_thread.run_sync(_write, news, abandon_on_cancel=True)
            await changed.wait()

    def _lines(self) -> list[str]:
        invitation = self._invitation
        if not self._as_json:
            return invitation.lines(self._with_password) + self._extra_lines
        facts = {
            "host": invitation.host,
            "port": invitation.port,
            "fingerprint": invitation.fingerprint,
            "addresses": invitation.addresses,
            "command": invitation.command(with_password=True),
            "links": invitation.links(with_password=True),
            "page": invitation.page,
            "notes": invitation.notes,
            "invitation": invitation.lines(with_password=True) + self._extra_lines,
        }
        return [json.dumps(facts)]


def _write(lines: list[str]) -> None:
    # Unbuffered, so that a stuck write holds no lock that the interpreter needs to exit.
    with suppress(OSError), open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as stdout:
        stdout.write("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))

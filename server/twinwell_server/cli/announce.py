"""The invitation: on standard output as it changes, and in the data folder for `--invitation`."""

import json
import logging
import math
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import msgspec
import trio

from twinwell_protocol.invitation import PLACEHOLDER
from twinwell_protocol.results_link import results_link
from twinwell_system.files import write_whole

from ..errors import StartupError
from ..reach.addresses import host_and_port, in_container
from ..reach.invitation import Card, Invitation
from .folder_lock import is_owned
from .logs import write_lines
from .password import replace_password, stored_password, uses_stored_password
from .qr_code import qr_lines

log = logging.getLogger(__name__)

_FILE_NAME = "invitation.json"
_RETRY_SECONDS = 5.0


class _Kept(msgspec.Struct):
    card: Card
    password: str | None  # None for the one in the folder, which may be replaced meanwhile
    results: str = ""  # the origin of the results pages, which do not wait for the game's files
    lasting_results: str = ""  # the best that is not a tunnel's, so it outlasts this run


class Announcer:
    def __init__(
        self,
        invitation: Invitation,
        extra_lines: list[str],
        options: Namespace,
        operators_key: str,
        results_key: Callable[[], str],
    ) -> None:
        self._operators_key, self._results_key = operators_key, results_key
        self._invitation, self._extra_lines, self._options = invitation, extra_lines, options
        # Output that no person is watching ends up in a log, as all of a container's does.
        self._hidden = not sys.stdout.isatty() or in_container(invitation.host)
        self._said: list[str] = []
        self._shown_as_code = ""
        self._kept: _Kept | None = None

    def begin(self) -> None:
        invitation = self._invitation
        self._keep(self._to_keep())
        lines = self._said = self._lines()
        if not self._options.json_ready:
            listening = f"listening on {host_and_port(invitation.host, invitation.port)}"
            lines = [listening, *lines, f"fingerprint: {invitation.fingerprint}"]
        write_lines(sys.stdout, *lines)

    async def follow(self) -> None:
        """Writes on a thread, as nobody may be reading."""
        while True:
            changed, lines, kept = self._invitation.changed, self._lines(), self._to_keep()
            await trio.to_thread.run_sync(self._keep, kept)
            news, self._said = [line for line in lines if line not in self._said], lines
            if (link := self._for_cameras()) != self._shown_as_code:
                self._shown_as_code = link
                news += await trio.to_thread.run_sync(qr_lines, link)
            if news:
                await trio.to_thread.run_sync(
                    write_lines, sys.stdout, *news, abandon_on_cancel=True
                )
            with trio.move_on_after(math.inf if self._kept == kept else _RETRY_SECONDS):
                await changed.wait()

    def _for_cameras(self) -> str:
        if self._hidden or self._options.json_ready:
            return ""
        return self._invitation.card.for_cameras(self._invitation.lock.password)

    def _to_keep(self) -> _Kept:
        options = self._options
        password = None if uses_stored_password(options) else options.password
        return _Kept(self._invitation.card, password, *self._results_origins())

    def _results_origins(self) -> tuple[str, str]:
        urls = self._invitation.urls if self._options.web else []
        lasting = (url for url in urls if url != self._invitation.tunnel)
        return next(iter(urls), ""), next(lasting, "")

    def _keep(self, kept: _Kept) -> None:
        if kept != self._kept:
            try:
                write_whole(self._options.data_dir / _FILE_NAME, msgspec.json.encode(kept))
                self._kept = kept
            except OSError as error:
                log.error("--invitation is out of date until it can be saved: %s", error.strerror)

    def _lines(self) -> list[str]:
        invitation = self._invitation
        card, password = invitation.card, invitation.lock.password
        if self._options.json_ready:
            facts = {
                "host": invitation.host,
                "port": invitation.port,
                "fingerprint": invitation.fingerprint,
                "password": password,
                "operators_key": self._operators_key,
            }
            return [json.dumps(facts)]
        if not (password and self._hidden):
            lines = card.lines(password)
        else:
            lines = card.lines("" if invitation.lock.spares_insiders else PLACEHOLDER)
            command = self._command("--invitation")
            lines.append(f"note: The password is left out here. For all of it, run: {command}")
        return lines + self._results_lines() + self._extra_lines

    def _results_lines(self) -> list[str]:
        origin, _ = self._results_origins()
        if origin and self._hidden:
            return [f"results: for the link, run: {self._command('--results')}"]
        return [f"results: {results_link(origin, self._results_key())}"] if origin else []

    def _command(self, flag: str) -> str:
        return f"tetris-server {flag} --data-dir {shlex.quote(str(self._options.data_dir))}"


def results_origin(folder: Path) -> str:
    """Where the results pages are, or will be when the server is started as it last was."""
    try:
        kept = _read(folder)
    except StartupError:
        return ""
    return kept.results if is_owned(folder) else kept.lasting_results


def print_invitation(folder: Path) -> None:
    kept = _read(folder)
    password = kept.password
    if password is None:
        if not (stored := stored_password(folder)):
            raise StartupError(f"the password in {folder} is gone; use --new-password")
        password = stored.text
    print(*kept.card.lines(password), f"fingerprint: {kept.card.fingerprint}", sep="\n")
    for line in qr_lines(kept.card.for_cameras(password)):
        print(line)


def new_password(folder: Path) -> None:
    if (kept := _read(folder)).password is not None:
        how = "--password; change that" if kept.password else "--open; leave that out"
        raise StartupError(f"the server was started with {how}, and restart it")
    replace_password(folder)
    print("The old password stops working within two seconds. Whoever is in stays in.")
    print_invitation(folder)


def _read(folder: Path) -> _Kept:
    path = folder / _FILE_NAME
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Kept)
    except FileNotFoundError as error:
        raise StartupError(
            f"no server has run in {folder}; start one, or check --data-dir"
        ) from error
    except OSError as error:
        raise StartupError(f"cannot read {path}: {error.strerror}") from error
    except msgspec.MsgspecError as error:
        raise StartupError(f"{path} is damaged; the server's next start mends it") from error

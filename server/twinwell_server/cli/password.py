"""The server's password: which one it is, who is asked for it, and replacing it."""

import logging
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

import trio

from twinwell_system import server_password
from twinwell_system.server_password import ServerPassword

from ..errors import StartupError
from ..logic.ports import ServerLock
from ..reach.addresses import in_container
from ..reach.invitation import Invitation

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1.0


def uses_stored_password(options: Namespace) -> bool:
    return not (options.open or options.password)


def lock_for(options: Namespace, host: str) -> ServerLock:
    if not uses_stored_password(options):
        return ServerLock(options.password)
    stored = stored_password(options.data_dir) or replace_password(options.data_dir)
    if why := _why_everyone_is_asked(options, host):
        log.info("%s, everyone needs the password: see tetris-server --invitation", why)
    return ServerLock(stored.text, spares_insiders=not (stored.chosen or why))


def stored_password(folder: Path) -> ServerPassword | None:
    path = folder / server_password.FILE_NAME
    try:
        return server_password.read(folder)
    except OSError as error:
        raise StartupError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise StartupError(
            f"{path} is damaged ({error}); restore it, or use --new-password"
        ) from error


def replace_password(folder: Path) -> ServerPassword:
    new = server_password.made_up()
    try:
        server_password.write(folder, new)
    except OSError as error:
        raise StartupError(f"cannot keep a password in {folder}: {error.strerror}") from error
    return new


async def follow_password(options: Namespace, invitation: Invitation) -> None:
    """A file that has gone or cannot be read leaves the last password in force."""
    lock, asks_everyone = invitation.lock, _why_everyone_is_asked(options, invitation.host)
    while True:
        await trio.sleep(_LOOK_SECONDS)
        with suppress(OSError, ValueError):
            stored = await trio.to_thread.run_sync(server_password.read, options.data_dir)
            if stored and stored.text != lock.password:
                lock.password = stored.text
                lock.spares_insiders = not (stored.chosen or asks_everyone)
                log.info("the password was replaced: see tetris-server --invitation")
                invitation.announce()


def _why_everyone_is_asked(options: Namespace, host: str) -> str:
    """Why the server cannot tell outsiders from insiders by their address, or else empty."""
    flags = {
        "--share": options.share,
        "--tunnel": options.tunnel,
        "--public-url": options.public_url,
    }
    if given := [flag for flag, value in flags.items() if value]:
        return f"with {given[0]}"
    return "in a container" if in_container(host) else ""

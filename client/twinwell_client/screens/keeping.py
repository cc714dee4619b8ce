"""Keeping a replay without holding up the screen."""

import trio

from twinwell_protocol.replay import Replay

from ..errors import ClientError
from ..replays import library
from .shell import Shell


def keep_replay(shell: Shell, replay: Replay) -> None:
    async def keep() -> None:
        try:
            await trio.to_thread.run_sync(
                library.keep, replay, shell.settings.keep_megabytes * 2**20
            )
        except ClientError as error:
            shell.notify(str(error))

    shell.tasks.start_soon(keep)

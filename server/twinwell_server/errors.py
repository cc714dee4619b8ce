from collections.abc import Iterator
from contextlib import contextmanager


class StartupError(Exception):
    """The command cannot do its job. The message is one line: the cause, and what to do."""


class RefusalError(Exception):
    """A request that is well formed but cannot be granted."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


@contextmanager
def refusing(code: str) -> Iterator[None]:
    """A value that fails its check is refused, in the check's own words."""
    try:
        yield
    except ValueError as error:
        raise RefusalError(code, str(error)) from error


def damaged_room(name: str, error: Exception) -> str:
    return (
        f"the stored room {name!r} is damaged ({error}), so its lock and bans cannot be kept;"
        " restore the database from a backup, or delete that row from its table `rooms`"
    )

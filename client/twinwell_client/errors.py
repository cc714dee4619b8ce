"""How a command fails: one line on standard error, and status 1."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from twinwell_protocol.text import clean


class ClientError(Exception):
    """The message is one line: the cause, and what to do."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code  # the server's word for it, when the server refused


@contextmanager
def reporting_errors(program: str) -> Iterator[None]:
    """Exit in one line on a ClientError, even one that a nursery has wrapped in a group."""
    try:
        yield
    except (ClientError, ExceptionGroup) as raised:
        error: BaseException = raised
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if not isinstance(error, ClientError):
            raise
        sys.exit(f"{program}: {clean(str(error))}")

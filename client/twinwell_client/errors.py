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


def innermost(error: BaseException) -> BaseException:
    """Unwrap what nurseries have put in groups."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def first_error(raised: Exception) -> ClientError:
    """Anything but a ClientError is raised again."""
    error = innermost(raised)
    if not isinstance(error, ClientError):
        raise raised
    return error


@contextmanager
def reporting_errors(program: str) -> Iterator[None]:
    try:
        yield
    except (ClientError, ExceptionGroup) as raised:
        sys.exit(f"{program}: {clean(str(first_error(raised)))}")

"""What can go wrong, in words for the player."""


class ClientError(Exception):
    """The message is one line: the cause, and what to do."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code  # the server's word for it, when the server refused

"""What a server tells a bot that it starts: one line of JSON, on its standard input."""

from .rounds import Record


class BotOrder(Record, frozen=True):
    room: str
    name: str
    level: int
    token: bytes
    host: str = ""
    port: int = 0
    fingerprint: str = ""
    password: str = ""

"""What has happened on a server, queued for whoever shows it. What now holds is in the session."""

from msgspec import Struct

from twinwell_protocol import messages as m

from ..errors import ClientError


class Entered(Struct, frozen=True):
    """We have come into a room."""


class Called(Struct, frozen=True):
    """Our match is up, and we should ready. It comes once a match, not before every round."""

    match: int


class JoinRefused(Struct, frozen=True):
    request: m.Join
    refusal: m.Refused


class Downloaded(Struct, frozen=True):
    replay: bytes


class Trouble(Struct, frozen=True):
    """Something failed, and the session goes on."""

    reason: str


class Closed(Struct, frozen=True):
    """The last event. There is no error after a `quit`."""

    error: ClientError | None


SessionEvent = (
    Entered
    | Called
    | JoinRefused
    | Downloaded
    | Trouble
    | Closed
    | m.Granted
    | m.Refused
    | m.Removed
    | m.PlayerKey
    | m.KeptSettings
    | m.DailyNews
)

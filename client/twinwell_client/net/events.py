"""What has happened on a server, queued for whoever shows it. What now holds is in the session."""

from dataclasses import dataclass

from twinwell_protocol import messages as m

from ..errors import ClientError


@dataclass(frozen=True)
class Entered:
    """We have come into a room."""


@dataclass(frozen=True)
class Called:
    """Our match is up, and we should ready. It comes once a match, not before every round."""

    match: int


@dataclass(frozen=True)
class JoinRefused:
    """A room would not have us."""

    request: m.Join
    refusal: m.Refused


@dataclass(frozen=True)
class Downloaded:
    """The last chunk of a replay has come."""

    replay: bytes


@dataclass(frozen=True)
class Trouble:
    """Something failed, and the session goes on."""

    reason: str


@dataclass(frozen=True)
class Closed:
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

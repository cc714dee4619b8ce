"""Every message. On the wire each is a map whose `kind` is its class name in snake case.

Receivers ignore kinds and fields they do not know, so a new field needs a default.
"""

import re
from typing import Annotated

from msgspec import Meta, field

from .limits import MAX_BATCH_BYTES, MAX_FIRST_TO, MAX_SEATS, MIN_SEATS
from .rounds import Count, Frame, Header, Name, Placing, Record, RulesData, Seat, Team

Milliseconds = Annotated[int, Meta(gt=-(2**53), lt=2**53)]
Token = Annotated[bytes, Meta(max_length=64)]
Sentence = Annotated[str, Meta(max_length=2000)]

APP = "twinwell"
AIMS = ("even", "random", "payback", "weakest", "manual")


def _kind(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Message(Record, frozen=True, tag_field="kind", tag=_kind):
    pass


class Hello(Message, frozen=True):
    """The first message each way. Its shape never changes."""

    app: Name
    version: int


class RoomOptions(Record, frozen=True):
    rules: RulesData = field(default_factory=dict)
    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)] = 8
    first_to: Annotated[int, Meta(ge=0, le=MAX_FIRST_TO)] = 0  # 0 keeps a tally with no end
    teams: bool = False
    pause: bool = True  # wait for a silent player, in rounds of up to four
    winner_stays: bool = False
    auto_handicap: bool = False
    unlisted: bool = False


# From a client.


class Login(Message, frozen=True):
    name: str
    secret: Token = b""  # lasting: it holds the name's record
    resume: Token = b""  # from an earlier `Welcome`: it holds the seat
    password: str = ""
    bot: bool = False
    round: Count = 0  # the round that `have` speaks of
    have: list[Count] = field(default_factory=list)  # bytes held of each stream


class Ping(Message, frozen=True):
    sent: Milliseconds
    ping_ms: Count = 0  # the last round trip, for others to see


class Join(Message, frozen=True):
    room: str
    password: str = ""
    watch: bool = False
    team: Team = 0
    options: RoomOptions | None = None  # used if this creates the room
    must_create: bool = False


class Leave(Message, frozen=True):
    """Go to the lobby."""


class Quit(Message, frozen=True):
    """Leave the server on purpose, so that nobody waits."""


class SetReady(Message, frozen=True):
    ready: bool


class SetWatching(Message, frozen=True):
    watch: bool


class SetTeam(Message, frozen=True):
    member: Count
    team: Team


class SetHandicap(Message, frozen=True):
    member: Count
    attack_percent: int
    garbage_rows: int


class Configure(Message, frozen=True):
    options: RoomOptions
    password: str | None = None  # None leaves it as it is


class Start(Message, frozen=True):
    """Start without those who are not ready."""


class Kick(Message, frozen=True):
    member: Count


class HandOver(Message, frozen=True):
    member: Count


class Say(Message, frozen=True):
    text: str


class Aim(Message, frozen=True):
    mode: Name  # one of AIMS
    seat: Seat = 0  # for `manual`


class Batch(Message, frozen=True):
    """New entries of the sender's own stream."""

    round: Count
    offset: Count
    through: Frame
    data: Annotated[bytes, Meta(max_length=MAX_BATCH_BYTES)] = b""
    checksum: int | None = None  # of the well, after `data` and at `through`


class AskLadder(Message, frozen=True):
    pass


class AskReplays(Message, frozen=True):
    before: Count = 0  # only those with a smaller id; 0 for the newest


class AskReplay(Message, frozen=True):
    id: Count
    offset: Count = 0


# From the server.


class Welcome(Message, frozen=True):
    member: Count
    name: Name
    resume: Token
    time: Milliseconds
    room: Name = ""  # where a resumed seat is


class Goodbye(Message, frozen=True):
    """The last message before the server closes the connection."""

    code: Name
    reason: Sentence


class Refused(Message, frozen=True):
    request: Name  # the kind of message
    code: Name
    reason: Sentence


class Pong(Message, frozen=True):
    sent: Milliseconds
    time: Milliseconds
    people: Count = 0  # on the whole server, not counting bots


class Listing(Record, frozen=True):
    name: Name
    rules: Sentence
    players: Count
    seats: Count
    names: list[Name]  # the first few
    watching: Count = 0
    playing: bool = False
    locked: bool = False


class Lobby(Message, frozen=True):
    rooms: list[Listing]


class MemberView(Record, frozen=True):
    id: Count
    name: Name
    role: Name = "seated"  # or `queued` for a seat, or `watching` by choice
    ready: bool = False
    bot: bool = False
    away: bool = False
    team: Team = 0
    wins: Count = 0
    attack_percent: Count = 100
    garbage_rows: Count = 0


class RoomView(Message, frozen=True):
    name: Name
    options: RoomOptions
    host: Count
    members: list[MemberView]  # those who are queued stand in the queue's order
    playing: bool = False
    locked: bool = False


class Removed(Message, frozen=True):
    """You are in the lobby, and not by your own choice."""

    room: Name
    reason: Sentence


class Chat(Message, frozen=True):
    text: Sentence
    name: Name = ""  # empty when the room itself speaks


class Pings(Message, frozen=True):
    members: list[tuple[Count, Count]]  # id and milliseconds


class RoundStart(Message, frozen=True):
    """The streams so far follow as updates, then `Live`."""

    header: Header
    members: list[Count]  # by seat
    frame: Frame
    starts_at: Milliseconds
    seat: Seat | None = None


class Part(Record, frozen=True, array_like=True):
    seat: Seat
    offset: Count
    through: Frame
    data: bytes


class Update(Message, frozen=True):
    round: Count
    parts: list[Part] = field(default_factory=list)
    lease: Frame = 0  # simulate up to here; 0 grants nothing new
    targets: list[Seat] = field(default_factory=list)  # by seat, when they have changed


class Live(Message, frozen=True):
    """You have caught up. A player sends their stream on from where the server has it."""

    round: Count
    offset: Count = 0
    through: Frame = 0


class Incoming(Message, frozen=True):
    """Garbage, for the victim to write into their stream."""

    round: Count
    number: Count
    sender: Seat
    lines: Count
    hole: Count
    seen: Count = 0


class Out(Message, frozen=True):
    round: Count
    seat: Seat
    frame: Frame
    size: Count  # of the stream, not counting a forfeit
    by: Seat | None = None
    forfeit: Sentence = ""  # why, as in "left"; empty for a top-out


class Paused(Message, frozen=True):
    round: Count
    awaited: list[Seat]
    until: Milliseconds  # when the first of them forfeits


class Resume(Message, frozen=True):
    """The round's new clock."""

    round: Count
    frame: Frame
    starts_at: Milliseconds


class Result(Message, frozen=True):
    round: Count
    placings: list[Placing]
    wins: list[Count]  # by seat: the match standing
    match_over: bool = False


class Saved(Message, frozen=True):
    """The round is on the server's disk, or `error` says why not."""

    round: Count
    replay: Count = 0
    error: Sentence = ""
    ratings: list[tuple[Seat, int, int]] = field(default_factory=list)  # before and after
    head_to_head: tuple[Count, Count] | None = None  # of a duel: all-time wins, by seat


class Rung(Record, frozen=True):
    rank: Count
    name: Name
    rating: int
    trend: list[int]  # the last few ratings, oldest first
    rounds: Count
    wins: Count
    best_pps: Count = 0  # in hundredths, like the next two
    best_apm: Count = 0
    best_vs: Count = 0
    head_to_head: tuple[Count, Count] = (0, 0)  # the asker's wins, then theirs


class Ladder(Message, frozen=True):
    rungs: list[Rung]


class PastRound(Record, frozen=True):
    id: Count
    played_at: Count  # seconds since 1970
    frames: Frame
    rules: Sentence
    names: list[Name]  # the first few, by place
    players: Count
    has_replay: bool = True


class Replays(Message, frozen=True):
    rounds: list[PastRound]
    before: Count = 0


class ReplayChunk(Message, frozen=True):
    id: Count
    offset: Count
    size: Count  # of the whole file
    data: bytes


RoomRequest = (
    SetReady | SetWatching | SetTeam | SetHandicap | Configure | Start | Kick | HandOver | Say | Aim
)
HistoryRequest = AskLadder | AskReplays | AskReplay
FromClient = Hello | Login | Ping | Join | Leave | Quit | Batch | RoomRequest | HistoryRequest

RoundNews = Update | Live | Incoming | Out | Paused | Resume | Result | Saved
RoomNews = Lobby | RoomView | Removed | Chat | Pings | RoundStart
HistoryNews = Ladder | Replays | ReplayChunk
FromServer = Hello | Welcome | Goodbye | Refused | Pong | RoomNews | RoundNews | HistoryNews


def kind_of(message: Message) -> str:
    return str(message.__struct_config__.tag)


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)

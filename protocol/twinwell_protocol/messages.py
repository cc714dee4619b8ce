"""Every message. On the wire each is a map whose `kind` is its class name in snake case.

Receivers ignore kinds and fields they do not know, so a new field needs a default.
"""

import re
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from .formats import traits_of
from .limits import (
    LATEST_DATE,
    MAX_BATCH_BYTES,
    MAX_CALL_SECONDS,
    MAX_ENTRANTS,
    MAX_FIRST_TO,
    MAX_POINTS_ROUNDS,
    MAX_SEATS,
    MAX_WIN_BY,
    MIN_CALL_SECONDS,
    MIN_SEATS,
)
from .matches import MatchRound, Pace, PastMatch
from .rounds import Count, Frame, Header, Name, Placing, Record, RulesData, Seat, Team
from .seasons import Feat, Form, Rivalry, SeasonName, Standing
from .tournaments import Award, Entrant, EntrantIndex, Match, PastTournament

Milliseconds = Annotated[int, Meta(gt=-(2**53), lt=2**53)]
Day = Annotated[int, Meta(ge=0, le=LATEST_DATE // (24 * 3600))]  # in UTC, since 1970
Token = Annotated[bytes, Meta(max_length=64)]
Sentence = Annotated[str, Meta(max_length=2000)]

APP = "twinwell"
AIMS = ("even", "random", "payback", "weakest", "manual")

# What `Welcome.features` can name. This server always offers the first three.
PLAYER_KEYS = "player_keys"
GLIMPSES = "glimpses"
EVENINGS = "evenings"  # tournaments, lasting rooms, bans, mutes and saved options
PAGE = "page"  # its address also opens in a browser
BOTS = "bots"  # it grants `AddBot`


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
    # A tournament seats MAX_ENTRANTS whatever `seats` says, and takes a `first_to` of 0 as 1.
    # It cannot have `teams`. While one is under way, only `call_seconds` of these can change,
    # which outside a tournament is how long those who are ready wait for the rest.
    tournament: Name = ""  # one of TOURNAMENTS, or none; `format` reads it with `winner_stays`
    rounds: Annotated[int, Meta(ge=1, le=MAX_POINTS_ROUNDS)] = 5  # of `points`
    seeding: Name = "rating"  # a `Seeding`
    call_seconds: Annotated[int, Meta(ge=MIN_CALL_SECONDS, le=MAX_CALL_SECONDS)] = 120
    win_by: Annotated[int, Meta(ge=1, le=MAX_WIN_BY)] = 1  # the lead that a match's winner needs

    @property
    def format(self) -> str:
        return self.tournament or ("winner-stays" if self.winner_stays else "open")

    def with_format(self, format: str) -> "RoomOptions":
        traits = traits_of(format)
        tournament = str(format) if traits.tournament else ""
        return replace(self, tournament=tournament, winner_stays=traits.winner_stays)


# From a client.


class Login(Message, frozen=True):
    name: str
    secret: Token = b""  # lasting: it holds the name's record
    resume: Token = b""  # from an earlier `Welcome`: it holds the seat
    password: str = ""
    bot: bool = False
    round: Count = 0  # the round that `have` speaks of
    have: list[Count] = field(default_factory=list)  # bytes held of each stream
    player_key: Sentence = ""  # makes this secret that player's, from now on
    brackets: bool = False  # whether to be sent each `Tournament`
    operator: Name = ""  # a key that the server tells only the program that started it


class AskProof(Message, frozen=True):
    """Have the server show that it knows its password, a room's or a key, before it is told."""

    room: Name = ""
    key: Token = b""  # a `player_key.handle`


class Answer(Message, frozen=True):
    """To a `Challenge`. `Proof` follows if both know the secret, and otherwise a refusal."""

    opening: Token
    confirmation: Token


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
    any_rules: bool = False  # those in `options` are only a habit, so a room's own need no remark


class Leave(Message, frozen=True):
    """Go to the lobby."""


class Quit(Message, frozen=True):
    """Leave the server on purpose, so that nobody waits."""


class SetReady(Message, frozen=True):
    """Between a match's rounds, false holds it, and true from all its players cuts the wait."""

    ready: bool
    terms: Count | None = None  # of the `RoomView` that was on show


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
    """It works at any time. A stand-in cannot ban, nor remove anyone who would lose by it."""

    member: Count  # may be one of `RoomView.absent`
    ban: bool = False  # keep them out, under any name
    address: bool = False  # with `ban`: and every newcomer from their address


class Mute(Message, frozen=True):
    member: Count
    muted: bool = True


class Bench(Message, frozen=True):
    """Move them to the spectators. They forfeit their round, and are withdrawn."""

    member: Count


class AskBans(Message, frozen=True):
    """For the host. `Bans` answers it, and also each ban and `Unban`."""


class Unban(Message, frozen=True):
    id: Count  # of a `Ban`


class Watch(Message, frozen=True):
    """Follow the rounds of this match, in place of any other. With None, follow nothing.

    Your own round always takes its place.
    """

    match: Count | None = None


# The owner's corrections to a tournament. One that changes who plays a later match clears that
# match's result too, and a round in play in any match that it touches is called off.


class AddEntrant(Message, frozen=True):
    """Enter a late arrival (in a knockout, in place of a bye), or take back one who withdrew."""

    member: Count


class Withdraw(Message, frozen=True):
    """They lose every match that they have left. Anyone may withdraw themselves."""

    entrant: EntrantIndex


class AwardMatch(Message, frozen=True):
    """Not in `points`."""

    match: Count
    entrant: EntrantIndex


class ReplayMatch(Message, frozen=True):
    """Play it again from 0-0."""

    match: Count


class UndoResult(Message, frozen=True):
    """Take back the last thing that happened in a match: a round, an award or a no-show."""

    match: Count


class ExtendCall(Message, frozen=True):
    match: Count | None = None  # None for all that are called, as for a break
    seconds: Annotated[int, Meta(ge=1, le=MAX_CALL_SECONDS)] = 120


class EndTournament(Message, frozen=True):
    """Finish now, with the places as they stand."""


class HandOver(Message, frozen=True):
    member: Count


class ReplaceResultsLink(Message, frozen=True):
    """For a private room's owner. The old link stops working."""


class AddBot(Message, frozen=True):
    """Have the server run a bot in the room, until it is removed."""

    level: Annotated[int, Meta(ge=1, le=10)]
    team: Team = 0


class Say(Message, frozen=True):
    text: str
    id: Count = 0  # if it is sent again with the same, only the sender hears it again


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
    touch: bool = False  # most of the sender's moves in this round so far were made by touch


class AskLadder(Message, frozen=True):
    pass


class AskReplays(Message, frozen=True):
    before: Count = 0  # only those with a smaller id; 0 for the newest
    tournament: Count = 0  # only the rounds of this one, past or under way


class AskReplay(Message, frozen=True):
    id: Count
    offset: Count = 0


class AskTournaments(Message, frozen=True):
    """`Tournaments` answers it."""

    skip: Count = 0  # this many of the newest


class AskStandings(Message, frozen=True):
    """`Standings` answers it."""

    id: Count  # of a `PastTournament`


class AskMatchReport(Message, frozen=True):
    id: Count  # of a `PastMatch`, or the `match` of a `Result`


class AskSeason(Message, frozen=True):
    """Of the asker's room if that is private, and otherwise of all open rooms. So is the next."""

    id: Count = 0  # 0 for the present one


class AskPlayerReport(Message, frozen=True):
    player: Count
    season: Count = 0


class SaveOptions(Message, frozen=True):
    """Keep these for the asker, for any room. To use them, or the defaults, send `Configure`."""

    name: str  # as for a room's name
    options: RoomOptions | None = None  # None forgets them


class AskSavedOptions(Message, frozen=True):
    """`SavedOptions` answers it, and also `SaveOptions`."""


class KeepSettings(Message, frozen=True):
    """For the asker's other devices, in place of any that were kept."""

    settings: str  # the server does not read them


class AskKeptSettings(Message, frozen=True):
    """`KeptSettings` answers it, and also `KeepSettings`."""


class AskDaily(Message, frozen=True):
    """`Daily` answers it."""


class EnterDaily(Message, frozen=True):
    """`DailyPlace` answers it."""

    day: Day
    run: bytes  # the whole stream, deflated


class AskGlimpse(Message, frozen=True):
    room: Name


class AskPlayerKey(Message, frozen=True):
    """Makes a key if there is none. The server keeps only a hash, so it only confirms `known`."""

    known: Sentence = ""
    replace: bool = False  # and sign every other device out


class UsePlayerKey(Message, frozen=True):
    """Answered with `PlayerKey` and a goodbye: log in again, to be that player."""

    key: Sentence


class Claim(Message, frozen=True):
    """Ask to be the player whose name is `Welcome.held`. `ClaimState` answers it."""


class JudgeClaim(Message, frozen=True):
    code: Name
    approve: bool


# From the server.


class Challenge(Message, frozen=True):
    opening: Token = b""  # empty if no such password is needed
    salt: Token = b""  # of a room's hash


class Proof(Message, frozen=True):
    confirmation: Token


class Outcome(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REFUSED = "refused"


class ClaimState(Message, frozen=True):
    """Of your own claim."""

    name: Name  # that you claim
    code: Name  # whoever approves it is shown the same
    outcome: Name  # an `Outcome`
    shown_as: Name  # your name from now on


class OpenClaim(Record, frozen=True):
    code: Name
    name: Name
    guest: Name  # the name that they play under meanwhile


class Claims(Message, frozen=True):
    """All those that you may judge."""

    claims: list[OpenClaim]


class RightPassword(Message, frozen=True):
    """The room password that you have just given stands for this pass."""

    room_pass: Name


class Welcome(Message, frozen=True):
    member: Count
    name: Name
    resume: Token
    time: Milliseconds
    room: Name = ""  # where a resumed seat is
    features: list[Name] = field(default_factory=list)  # the optional parts that it offers
    held: Name = ""  # the name that was asked for, if it is another player's
    stands_for: Name = ""  # your own name, if another window of yours was here under it first
    playing: bool = False  # the resumed seat is in a round


class Invitation(Message, frozen=True):
    """The server's own, without its password: for a client whose address is no use to friends."""

    addresses: Annotated[list[Sentence], Meta(min_length=1)]  # best first
    fingerprint: Name
    page: Sentence = ""
    notes: list[Sentence] = field(default_factory=list)


class PlayerKey(Message, frozen=True):
    key: Name


class Goodbye(Message, frozen=True):
    """The last message before the server closes the connection."""

    code: Name
    reason: Sentence


class Refused(Message, frozen=True):
    request: Name  # the kind of message
    code: Name
    reason: Sentence


class Granted(Message, frozen=True):
    """Your `Configure`, `SetTeam` or `SetHandicap` is in force."""

    request: Name


class Pong(Message, frozen=True):
    sent: Milliseconds
    time: Milliseconds
    people: Count = 0  # on the whole server, not counting bots
    batch_frames: Count = 0  # from a busy server: send a batch only this often


class Listing(Record, frozen=True):
    name: Name
    rules: Sentence
    players: Count
    seats: Count
    names: list[Name]  # the first few
    watching: Count = 0
    playing: bool = False
    locked: bool = False
    tournament: Name = ""  # as in the room's options


class GlimpsedWell(Record, frozen=True):
    name: Name
    # By row, from the floor.
    cells: Annotated[str, Meta(max_length=200, pattern="^[.GIOTSZJL]*\\Z")]


class Glimpse(Message, frozen=True):
    """The first few wells in play in a room that is listed and not locked."""

    room: Name
    wells: list[GlimpsedWell] = field(default_factory=list)


class Lobby(Message, frozen=True):
    rooms: list[Listing]


class Role(StrEnum):
    SEATED = "seated"
    QUEUED = "queued"  # for a seat
    WATCHING = "watching"  # by choice


class MemberView(Record, frozen=True):
    id: Count
    name: Name
    role: Name = "seated"  # a `Role`, or one that a later server has added
    ready: bool = False
    bot: bool = False
    away: bool = False
    team: Team = 0
    wins: Count = 0
    attack_percent: Count = 100
    garbage_rows: Count = 0
    muted: bool = False
    rounds_tonight: Count = 0  # won here since the evening began, whatever has reset `wins`
    matches_tonight: Count = 0  # the same, outside tournaments


class LastRound(Record, frozen=True):
    ended_at: Count  # Unix time
    best: list[tuple[Name, Placing]]  # the first few, in the order of their places


class RoomView(Message, frozen=True):
    """While a tournament is under way, those whose match is open are seated and the rest queued."""

    name: Name
    options: RoomOptions
    host: Count
    members: list[MemberView]  # those who are queued stand in the queue's order
    playing: bool = False  # false for one who is called, whatever others are playing
    locked: bool = False
    terms: Count = 0  # rises whenever the options, a handicap or a team change
    owner: Name = ""  # the host, unless a stand-in is; empty in a room that only bots have used
    absent: list[MemberView] = field(default_factory=list)  # the last few to leave, newest first
    tournament: Count = 0  # the id of the room's `Tournament`, if it has one
    room_pass: Name = ""  # while it is locked: what an invitation can carry for its password
    last_match: list[tuple[Name, Count]] = field(default_factory=list)  # wins, the winner first
    results_key: Name = ""  # of the pages on which its results appear
    contenders: list[Count] = field(default_factory=list)  # who play on, in a match under way
    last_round: LastRound | None = None  # of this evening


class Tournament(Message, frozen=True):
    """The room's tournament, from when all who are seated are ready until the next one starts.

    Once it is `finished`, the podium is the entrants of `place` 1 to 3.
    """

    id: Count
    room: Name
    format: Name
    entrants: Annotated[list[Entrant], Meta(max_length=MAX_ENTRANTS)]
    matches: list[Match]  # in the order of their ids
    first_to: Count = 1
    finished: bool = False
    awards: list[Award] = field(default_factory=list)  # once it is finished
    latest: Count | None = None  # the match with the newest result, which an undo would offer
    can_add: bool = False  # whether there is room for a late arrival
    partial: bool = False  # `matches` has only those that changed
    win_by: Count = 1


class Ban(Record, frozen=True):
    id: Count
    name: Name  # that they had at the time
    address: bool = False


class Bans(Message, frozen=True):
    bans: list[Ban]


class Removed(Message, frozen=True):
    """You are in the lobby, and not by your own choice."""

    room: Name
    reason: Sentence


class Chat(Message, frozen=True):
    text: Sentence
    name: Name = ""  # empty when the room itself speaks
    id: Count = 0  # of the `Say`


class Pings(Message, frozen=True):
    members: list[tuple[Count, Count]]  # id and milliseconds


class RoundStart(Message, frozen=True):
    """The streams so far follow as updates, then `Live`."""

    header: Header
    members: list[Count]  # by seat
    frame: Frame
    starts_at: Milliseconds
    seat: Seat | None = None
    match: Count | None = None  # in a tournament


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
    called_off: bool = False  # by the host: it counts for nothing, and no `Saved` follows
    void: bool = False  # a player was removed, so it is saved but counts for nothing
    by_touch: list[Seat] = field(default_factory=list)  # as their own clients said
    match: Count = 0  # for `AskMatchReport`, if the round is part of one


class Saved(Message, frozen=True):
    """The round is on the server's disk, or `error` says why not. Another follows once it is."""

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
    match: Count | None = None  # in a tournament


class Replays(Message, frozen=True):
    rounds: list[PastRound]
    before: Count = 0
    tournament: Count = 0


class ReplayChunk(Message, frozen=True):
    id: Count
    offset: Count
    size: Count  # of the whole file
    data: bytes


class Tournaments(Message, frozen=True):
    tournaments: list[PastTournament]  # a page of those that are finished, newest first
    skip: Count = 0
    more: bool = False


class Standings(Message, frozen=True):
    tournament: Tournament  # as it ended
    results_key: Name = ""  # empty for one who has been shut out of its room, as in the next


class MatchReport(Message, frozen=True):
    match: PastMatch
    paces: list[Pace]  # by player, over all of it
    rounds: list[MatchRound]  # of a very long match, the last
    results_key: Name = ""


class Season(Message, frozen=True):
    season: SeasonName
    table: list[Standing]  # the best, and the asker
    records: list[Feat]
    rivalries: list[Rivalry]  # among the first few of the table
    matches: list[PastMatch]  # the last few, newest first
    results_key: Name = ""


class PlayerReport(Message, frozen=True):
    season: SeasonName
    standing: Standing
    trend: list[Form]  # their last evenings up to that season's end, oldest first
    rivals: list[Rivalry]  # those most played first


class SavedOptions(Message, frozen=True):
    saved: list[tuple[Name, RoomOptions]]  # in the order of their names


class DailyRow(Record, frozen=True):
    rank: Count  # equal times share one
    name: Name
    frames: Frame
    pieces: Count


class Daily(Message, frozen=True):
    """A day's table. `daily.game_of` says what was played."""

    day: Day
    rows: list[DailyRow]  # the fastest, and then the asker's own
    players: Count
    time: Annotated[int, Meta(ge=0, le=LATEST_DATE)] = 0  # the server's, in seconds since 1970


class DailyPlace(Message, frozen=True):
    """Of your best run of that day."""

    day: Day
    rank: Count
    players: Count
    frames: Frame
    improved: bool = False  # by the run that you have just sent


class KeptSettings(Message, frozen=True):
    settings: str = ""  # empty if there are none


Correction = (
    AddEntrant | Withdraw | AwardMatch | ReplayMatch | UndoResult | ExtendCall | EndTournament
)
HostRequest = SetHandicap | Configure | Start | Kick | HandOver | Mute | Bench | AskBans | Unban
OwnerRequest = Correction | ReplaceResultsLink
RoomRequest = SetReady | SetWatching | SetTeam | Say | Aim | Watch | HostRequest | OwnerRequest
HistoryRequest = (
    AskLadder
    | AskReplays
    | AskReplay
    | AskTournaments
    | AskStandings
    | AskMatchReport
    | AskSeason
    | AskPlayerReport
    | SaveOptions
    | AskSavedOptions
    | KeepSettings
    | AskKeptSettings
    | AskDaily
)
IdentityRequest = AskPlayerKey | UsePlayerKey | Claim | JudgeClaim
Request = AddBot | AskGlimpse | EnterDaily | IdentityRequest | RoomRequest | HistoryRequest
FromClient = Hello | AskProof | Answer | Login | Ping | Join | Leave | Quit | Batch | Request

RoundNews = Update | Live | Incoming | Out | Paused | Resume | Result | Saved
RoomNews = Lobby | Glimpse | RoomView | Removed | Chat | Pings | RoundStart | Tournament | Bans
Report = MatchReport | Season | PlayerReport
HistoryNews = Ladder | Replays | ReplayChunk | Tournaments | Standings | SavedOptions | Report
LoginNews = Hello | Challenge | Proof | Welcome | Goodbye
OwnNews = PlayerKey | ClaimState | Claims | RightPassword | Invitation | Granted | KeptSettings
DailyNews = Daily | DailyPlace
FromServer = LoginNews | OwnNews | DailyNews | Refused | Pong | RoomNews | RoundNews | HistoryNews


def kind_of(message: Message) -> str:
    return str(message.__struct_config__.tag)


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)

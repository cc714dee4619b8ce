"""What the server remembers, as far as we have asked for it: the ladder, replays and more."""

from collections.abc import Callable

from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError
from twinwell_protocol.replay import MAX_FILE_BYTES

from .tournament import checked

Question = (
    m.AskLadder
    | m.AskReplay
    | m.AskReplays
    | m.AskTournaments
    | m.AskStandings
    | m.AskMatchReport
    | m.AskSeason
    | m.AskPlayerReport
    | m.AskSavedOptions
    | m.AskBans
)


class Records:
    def __init__(self, send: Callable[[m.Message], None]) -> None:
        self.ladder: list[m.Rung] | None = None
        self.page: m.Replays | None = None
        self.tournaments: m.Tournaments | None = None
        self.standings: m.Tournament | None = None  # of a past tournament
        self.standings_key = ""  # for its link
        self.match: m.MatchReport | None = None
        self.season: m.Season | None = None
        self.player: m.PlayerReport | None = None
        self.saved_options: dict[str, m.RoomOptions] | None = None
        self.downloaded_share = 0.0
        self.refusals: dict[str, str] = {}  # the reasons, by the kind of request
        self._send = send
        self._unanswered: dict[str, m.Message] = {}
        self._received = bytearray()

    def expect(self, request: m.Message) -> None:
        self._unanswered[m.kind_of(request)] = request
        self.refusals.pop(m.kind_of(request), None)
        if isinstance(request, m.AskReplay):
            del self._received[request.offset :]
            if not request.offset:
                self.downloaded_share = 0
        elif isinstance(request, m.AskReplays):
            self.page = None
        elif isinstance(request, m.AskTournaments):
            self.tournaments = None
        elif isinstance(request, m.AskStandings):
            self.standings = None
        elif isinstance(request, m.AskSeason):
            self.season = None
        elif isinstance(request, m.AskPlayerReport):
            self.player = None

    def ask_again(self) -> None:
        """On a new link, repeat the questions that were never answered."""
        for request in self._unanswered.values():
            self._send(request)

    def answered(self, kind: str) -> None:
        self._unanswered.pop(kind, None)

    def take_refusal(self, refusal: m.Refused) -> bool:
        if self._unanswered.pop(refusal.request, None):
            self.refusals[refusal.request] = refusal.reason
        return refusal.request in self.refusals

    def receive(self, message: m.HistoryNews) -> bytes | None:
        """Returns a replay's file once all of it has come."""
        self.answered(f"ask_{m.kind_of(message)}")
        if isinstance(message, m.Ladder):
            self.ladder = message.rungs
        elif isinstance(message, m.Replays):
            self.page = message
        elif isinstance(message, m.Tournaments):
            self.tournaments = message
        elif isinstance(message, m.Standings):
            self.standings, self.standings_key = checked(message.tournament), message.results_key
        elif isinstance(message, m.MatchReport):
            self.match = message
        elif isinstance(message, m.Season):
            self.season = message
        elif isinstance(message, m.PlayerReport):
            self.player = message
        elif isinstance(message, m.SavedOptions):
            self.saved_options = dict(message.saved)
        elif self._unanswered.get("ask_replay") == m.AskReplay(message.id, message.offset):
            if message.size > MAX_FILE_BYTES:
                raise ProtocolError("a replay larger than any round")
            self._received += message.data
            if not message.data or len(self._received) >= message.size:
                del self._unanswered["ask_replay"]
                return bytes(self._received)
            self.downloaded_share = len(self._received) / message.size
            self.expect(rest := m.AskReplay(message.id, len(self._received)))
            self._send(rest)
        return None

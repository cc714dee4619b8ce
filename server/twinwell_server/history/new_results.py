"""What has been finished in open rooms since the last look."""

from twinwell_protocol.messages import MatchReport
from twinwell_protocol.tournaments import PastTournament

from ..limits import MAX_STORED_TOURNAMENTS
from .store import Store

Result = MatchReport | PastTournament

_NEVER_PRIVATE = """id = :id AND locked_in ISNULL AND NOT EXISTS
    (SELECT 1 FROM matches WHERE tournament = :id AND tournament > 0 AND scope)"""


class NewResults:
    """It blocks on the disk. What is there when it is made is not new."""

    def __init__(self, store: Store) -> None:
        self._last_match = _last_match(store)
        rows = store.database.execute("SELECT id, number, podium FROM tournaments ORDER BY number")
        self._tournaments = {id: (number, podium) for id, number, podium in rows}

    def read(self, store: Store) -> list[Result]:
        """In the order in which they ended. A corrected one comes again."""
        last = _last_match(store)
        results: list[Result] = [*self._matches(store), *self._changed_tournaments(store)]
        self._last_match = last
        return results

    def _matches(self, store: Store) -> list[MatchReport]:
        """But for the one match of `points`, which is its tournament."""
        query = """SELECT id FROM matches NOT INDEXED WHERE number > ? AND finished AND scope = 0
            AND (tournament = 0 OR fixture NOTNULL) ORDER BY number"""
        ids = store.database.execute(query, [self._last_match]).fetchall()
        return [report for [id] in ids if (report := store.matches.report(0, id))]

    def _changed_tournaments(self, store: Store) -> list[PastTournament]:
        """Each write puts one on top. An undo frees its number, so that alone cannot tell."""
        known, written = self._tournaments, []
        query = "SELECT id, number, podium FROM tournaments ORDER BY number DESC"
        for id, number, podium in store.database.execute(query):
            if known.get(id) == (number, podium):
                break
            written.append((id, number, podium))
        changed = []
        for id, number, podium in reversed(written):
            if podium != known.pop(id, (0, None))[1]:
                changed += store.rooms.list_tournaments(_NEVER_PRIVATE, {"id": id}, most=1)
            known[id] = number, podium
            if len(known) > MAX_STORED_TOURNAMENTS:
                del known[next(iter(known))]
        return changed


def _last_match(store: Store) -> int:
    return int(store.database.execute("SELECT max(number) FROM matches").fetchone()[0] or 0)

"""Reading what the server says of a tournament."""

from msgspec.structs import replace

from twinwell_protocol import messages as m
from twinwell_protocol.codec import ProtocolError
from twinwell_protocol.formats import traits_of
from twinwell_protocol.limits import MAX_ENTRANTS, MAX_MATCHES
from twinwell_protocol.tournaments import Match, State


def merged(held: m.Tournament | None, news: m.Tournament) -> m.Tournament:
    """The whole tournament, from news that may list only the matches that changed."""
    if news.partial and held and held.id == news.id:
        matches = {match.id: match for match in (*held.matches, *news.matches)}
        news = replace(news, matches=[matches[id] for id in sorted(matches)], partial=False)
    return checked(news)


def checked(tournament: m.Tournament) -> m.Tournament:
    """Raises ProtocolError if an index is out of range, so that no screen has to check."""
    matches = tournament.matches
    named = [who or 0 for match in matches for who in (*match.players, match.winner)]
    named += [award.entrant for award in tournament.awards]
    if max(named, default=0) >= len(tournament.entrants) or len(matches) > MAX_MATCHES:
        raise ProtocolError("a tournament that does not match its entrants")
    if any(len(match.score) != len(match.players) for match in matches):
        raise ProtocolError("a score that does not match its players")
    if traits_of(tournament.format).lives:
        onwards = all(
            to is None or to > match.id
            for match in matches
            for to in (match.winner_to, match.loser_to)
        )
        if not onwards or len(matches) > 2 * MAX_ENTRANTS:
            raise ProtocolError("a bracket that does not lead to a final")
    return tournament


def entrant_of(tournament: m.Tournament, member: int) -> int | None:
    return next((i for i, each in enumerate(tournament.entrants) if each.member == member), None)


def open_matches(tournament: m.Tournament) -> list[Match]:
    """Those that are called or being played, and so can be watched."""
    return [match for match in tournament.matches if match.state in (State.CALLED, State.PLAYING)]

"""Results in a line, and times in words.

In a line, each name stands between Unicode's isolates, so that one written from right to left
cannot reorder the score beside it. A page turns them into `<bdi>`.
"""

import re
from collections.abc import Sequence
from datetime import datetime
from unicodedata import bidirectional

from msgspec.structs import replace

from twinwell_engine import FPS
from twinwell_protocol.counting import counted
from twinwell_protocol.matches import PastMatch
from twinwell_protocol.messages import PastRound
from twinwell_protocol.seasons import Standing
from twinwell_protocol.text import without_direction_marks
from twinwell_protocol.tournaments import PastTournament

from ..history.evenings import Evening

START, END = "\u2068", "\u2069"
NOTHING_YET = "Nothing has been played yet"
_NAMED = 3  # of a table, in one line


def isolated(name: str) -> str:
    return f"{START}{without_direction_marks(name)}{END}"


def plain(line: str) -> str:
    """For where markup cannot go. Isolates stay only where needed, as some programs draw them."""

    def bare_if_safe(name: re.Match[str]) -> str:
        return name[0] if {"R", "AL", "AN"} & {*map(bidirectional, name[1])} else name[1]

    return re.sub(f"{START}(.*?){END}", bare_if_safe, line)


def local(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()


def day(seconds: int, form: str = "%A {} %B %Y") -> str:
    """`{}` is the day of the month, which not every system's strftime can give unpadded."""
    at = local(seconds)
    return at.strftime(form.format(at.day))


def length(frames: int) -> str:
    minutes, seconds = divmod(frames // FPS, 60)
    return f"{minutes}:{seconds:02}"


def exact_length(frames: int) -> str:
    return f"{length(frames)}.{frames % FPS * 100 // FPS:02}"


def of_match(match: PastMatch) -> str:
    players = [replace(each, name=isolated(each.name)) for each in match.players]
    return replace(match, players=players).line


def terms(match: PastMatch) -> str:
    if not match.first_to:
        return "For points"
    return f"First to {match.first_to}" + (f", win by {match.win_by}" if match.win_by > 1 else "")


def of_round(round: PastRound, winners: int) -> str:
    names = [*map(isolated, round.names)]
    if unnamed := round.players - max(len(names), winners):
        names.append(counted(unnamed, "other"))
    if winners >= len(round.names):
        return f"{names[0]}'s team won a round of {round.players}"
    if not winners:
        return f"A draw: {_listed(names)}"
    return f"{_listed(names[:winners])} beat {_listed(names[winners:])}"


def format_name(format: str) -> str:
    return f"{format.replace('-', ' ')} tournament"


def of_champion(format: str, name: str) -> str:
    return f"{isolated(name)} won the {format_name(format)}"


def of_tournament(tournament: PastTournament) -> str:
    return of_champion(tournament.format, tournament.podium[0])


def of_table(table: Sequence[Standing]) -> str:
    """As in "Matches won: ann 3, bob 1"."""
    by_matches = any(row.matches[0] for row in table)
    wins = [f"{isolated(x.name)} {(x.matches if by_matches else x.rounds)[0]}" for x in table]
    others = " and others" if wins[_NAMED:] else ""
    what = "Matches" if by_matches else "Rounds"
    return f"{what} won: {', '.join(wins[:_NAMED])}{others}" if table else ""


def of_evening(evening: Evening) -> str:
    """Its latest result; or its score, if the evening was all single rounds."""
    last = next((match for match in evening.matches if match.over), None)
    for tournament in evening.tournaments:
        if not last or last.tournament == tournament.id or last.played_at < tournament.ended_at:
            return of_tournament(tournament)
    if last or (evening.matches and not evening.rounds):
        return of_match(last or evening.matches[0])
    if evening.table[1:]:
        return _of_rounds_won(evening.table)
    for round in evening.rounds:
        return of_round(round, evening.winners[round.id])
    return NOTHING_YET


def _of_rounds_won(table: Sequence[Standing]) -> str:
    (first, won), (second, next_best) = ((isolated(x.name), x.rounds[0]) for x in table[:2])
    if won > next_best:
        return f"{first} won {counted(won, 'round')}, ahead of {second} with {next_best}"
    return of_table(table)


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))

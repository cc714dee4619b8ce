"""A tournament's standings as plain text, to paste into a chat or print."""

from .counting import counted
from .formats import traits_of
from .messages import Tournament
from .text import columns, tidy
from .tournaments import Entrant


def ranked(tournament: Tournament) -> list[Entrant]:
    return sorted(tournament.entrants, key=lambda entrant: entrant.place)


def places_text(room: str, format: str, finished: bool, rows: list[tuple[int, str, str]]) -> str:
    """Each row is a place, a name and their figures."""
    state = "final standings" if finished else "standings so far"
    lines = [f"{tidy(room)}: {tidy(format)}, {state}"]
    width = max((columns(tidy(name)) for _, name, _ in rows), default=0)
    for place, name, figures in rows:
        lines.append(f"{place:2}. {tidy(name)}{' ' * (width - columns(tidy(name)))}  {figures}")
    return "\n".join(lines)


def standings_text(tournament: Tournament) -> str:
    rows = [
        (each.place, each.name, ", ".join([_record(each, tournament.format), *_notes(each)]))
        for each in ranked(tournament)
    ]
    lines = [places_text(tournament.room, tournament.format, tournament.finished, rows)]
    for award in tournament.awards:
        name = tournament.entrants[award.entrant].name
        lines.append(tidy(f"{award.title}: {name}, {award.feat}"))
    return "\n".join(lines)


def _record(entrant: Entrant, format: str) -> str:
    if traits_of(format).for_points:
        return f"points {entrant.points}, wins {entrant.wins}"
    rounds = f"rounds {entrant.rounds_won}-{entrant.rounds_lost}"
    return f"matches {entrant.wins}-{entrant.losses}, {rounds}"


def _notes(entrant: Entrant) -> list[str]:
    notes = {
        "bot": entrant.bot,
        f"{entrant.attack_percent}% attack": entrant.attack_percent != 100,
        f"{counted(entrant.garbage_rows, 'row')} of garbage": entrant.garbage_rows > 0,
        "withdrawn": entrant.withdrawn,
    }
    return [note for note, holds in notes.items() if holds]

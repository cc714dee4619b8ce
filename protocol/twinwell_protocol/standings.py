"""A tournament's standings as plain text, to paste into a chat or print."""

from .counting import counted
from .formats import traits_of
from .messages import Tournament
from .text import columns, tidy
from .tournaments import Entrant


def ranked(tournament: Tournament) -> list[Entrant]:
    return sorted(tournament.entrants, key=lambda entrant: entrant.place)


def standings_text(tournament: Tournament) -> str:
    state = "final standings" if tournament.finished else "standings so far"
    lines = [f"{tidy(tournament.room)}: {tidy(tournament.format)}, {state}"]
    width = max((columns(tidy(entrant.name)) for entrant in tournament.entrants), default=0)
    for entrant in ranked(tournament):
        name = tidy(entrant.name)
        padding = " " * (width - columns(name))
        figures = [_record(entrant, tournament.format), *_notes(entrant)]
        lines.append(f"{entrant.place:2}. {name}{padding}  {', '.join(figures)}")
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

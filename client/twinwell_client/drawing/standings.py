"""A tournament as a table, and its matches as lines."""

from collections.abc import Sequence

from twinwell_protocol.counting import counted
from twinwell_protocol.formats import traits_of
from twinwell_protocol.messages import Tournament
from twinwell_protocol.tournaments import Entrant, Match, State, Verdict

from ..cells.canvas import Canvas, Row, Style, cells
from .bracket import Marks, state_style, state_words
from .clickable import MatchTarget, clickable
from .lists import MARGINS, draw_long_table
from .page import Area
from .scrolling import Scroll
from .tables import Column, Field, columns_row, table
from .theme import Theme
from .words import handicap

_LEADING: tuple[Column, ...] = (("#", -2), ("Player", 16))
_DUELS: tuple[Column, ...] = (("Won", -3), ("Lost", -4), ("Rounds", -7))
_POINTS: tuple[Column, ...] = (("Points", -6), ("Wins", -4), ("KOs", -4))
_TRAILING: tuple[Column, ...] = (("Attack", -6), ("", 0), ("", 13))
_RESULT_WIDTH, _FEWEST_RESULTS = 3, 3
_BARS_FROM_WIDTH, _LONGEST_BAR = 90, 44

Result = tuple[str, Style]


def by_place(tournament: Tournament) -> list[int]:
    return sorted(range(len(tournament.entrants)), key=lambda who: tournament.entrants[who].place)


def record(tournament: Tournament, entrant: Entrant) -> str:
    if traits_of(tournament.format).for_points:
        return counted(entrant.points, "point")
    return f"{entrant.wins}-{entrant.losses}"


def draw_standings(
    canvas: Canvas,
    theme: Theme,
    area: Area,
    tournament: Tournament,
    marks: Marks,
    chosen: int,
    scroll: Scroll,
) -> int:
    """With as many of each entrant's latest results as there is room for. Returns its height."""
    points = traits_of(tournament.format).for_points
    columns = [*_LEADING, *(_POINTS if points else _DUELS), *_TRAILING]
    longest_bar = max(0, min(area.width - _BARS_FROM_WIDTH, _LONGEST_BAR))
    scores = [each.points if points else each.wins for each in tournament.entrants]
    spare = area.width - MARGINS - sum(abs(width) + 1 for _, width in columns) - longest_bar
    most = max(_FEWEST_RESULTS, spare // (_RESULT_WIDTH + 1))
    results, states = _results(tournament, theme), _states(tournament, theme, marks)
    records: list[Sequence[Field]] = []
    for who in by_place(tournament):
        entrant = tournament.entrants[who]
        figures: Sequence[object] = (
            (entrant.points, entrant.wins, entrant.knockouts)
            if points
            else (entrant.wins, entrant.losses, f"{entrant.rounds_won}-{entrant.rounds_lost}")
        )
        burden = handicap(entrant.attack_percent, entrant.garbage_rows)
        parts = (
            *_place_and_name(tournament, who, theme, marks),
            (str(figures[0]), theme.warn),
            *((str(figure), theme.text) for figure in (*figures[1:], entrant.attack)),
            ("", theme.text),
            states.get(who) or (burden or ("bot" if entrant.bot else ""), theme.muted),
        )
        latest = results[who][max(0, len(results[who]) - most) :]
        tail = columns_row(((text, -_RESULT_WIDTH, style) for text, style in latest), theme.text)
        bar = "█" * (scores[who] * max(0, longest_bar - 2) // max(1, *scores))
        bar_row = cells(bar.ljust(longest_bar), theme.pieces["IOTSZJL"[who % 7]])
        records.append((*parts, bar_row + tail[:-1]))
    title = " " * longest_bar + "Results" if any(results) else ""
    columns.append((title, longest_bar + most * (_RESULT_WIDTH + 1) - 1))
    listed = table(columns, records, theme, area.width - MARGINS)
    airy = listed._replace(entries=[[[], *entry] for entry in listed.entries])
    height = len(airy.rows)
    draw_long_table(canvas, theme, area, airy if height <= area.height else listed, chosen, scroll)
    return height


def leader_rows(tournament: Tournament, theme: Theme, marks: Marks, width: int) -> list[Row]:
    records = (
        (
            *_place_and_name(tournament, who, theme, marks),
            (record(tournament, tournament.entrants[who]), theme.text),
        )
        for who in by_place(tournament)
    )
    return table((("", -2), ("", width - 15), ("", -10)), records, theme, width).rows


def match_name(tournament: Tournament, match: Match) -> str:
    if traits_of(tournament.format).for_points:
        return counted(len(match.players), "player")
    names = ["?" if who is None else tournament.entrants[who].name for who in match.players]
    scored = any(match.score) or match.state == State.PLAYING
    return f" {'-'.join(map(str, match.score)) if scored else 'v'} ".join(names)


def match_row(tournament: Tournament, match: Match, theme: Theme, marks: Marks) -> Row:
    style = state_style(match, theme)
    words = state_words(match, marks)
    if match.state == State.OVER and match.winner is not None:
        words = f"{tournament.entrants[match.winner].name} won" + (f" ({words})" if words else "")
    state = cells(f"  {words}", theme.muted if style is theme.frame else style)
    return clickable(
        cells(match_name(tournament, match), theme.bold) + state, MatchTarget(match.id)
    )


def _place_and_name(tournament: Tournament, who: int, theme: Theme, marks: Marks) -> list[Result]:
    entrant = tournament.entrants[who]
    out = entrant.withdrawn or (entrant.done and not tournament.finished)
    style = theme.accent if who == marks.me else theme.muted if out else theme.bold
    return [(str(entrant.place), theme.muted), (entrant.name, style)]


def _states(tournament: Tournament, theme: Theme, marks: Marks) -> dict[int | None, Result]:
    states: dict[int | None, Result] = {}
    for match in tournament.matches:
        for who in match.players if match.state in (State.CALLED, State.PLAYING) else ():
            if match.state == State.PLAYING:
                states[who] = "► playing", theme.good
            else:
                ready = who in marks.ready
                states[who] = ("● ready", theme.good) if ready else ("○ called", theme.warn)
    for who, entrant in enumerate(tournament.entrants):
        if entrant.withdrawn:
            states[who] = "withdrawn", theme.muted
    return states


def _results(tournament: Tournament, theme: Theme) -> list[list[Result]]:
    results: list[list[Result]] = [[] for _ in tournament.entrants]
    over = (x for x in tournament.matches if x.state == State.OVER and x.verdict != Verdict.BYE)
    traits = traits_of(tournament.format)
    for match in sorted(over, key=lambda match: match.stage) if traits.in_turns else over:
        for slot, who in enumerate(match.players):
            won, text = who == match.winner, f"+{match.score[slot]}"
            if not traits.for_points:
                text = f"{match.score[slot]}-{match.score[slot - 1]}"
                text = text if match.verdict == Verdict.PLAYED and len(text) == 3 else "LW"[won]
            if who is not None:
                results[who].append((text, theme.good if won else theme.muted))
    return results

"""A match's report, as tables and as text for a chat."""

from collections.abc import Sequence

from twinwell_protocol.matches import Pace, PastMatch
from twinwell_protocol.messages import MatchReport

from ..cells.canvas import Row, cells
from .page import flowed
from .tables import Field, Table, table
from .theme import Theme
from .words import clock, match_length, ordinal, team_letter, team_name

PACE_COLUMNS = (("APM", -6), ("PPS", -5), ("VS", -6))
_PLAYERS_IN_TEXT = 8
_BY_ROUND_WIDTH = 16


def match_terms(match: PastMatch) -> str:
    length = match_length(match.first_to, match.win_by) if match.first_to else "points"
    return f"{match.room} · {length}"


def match_text(report: MatchReport) -> str:
    lines = [f"{report.match.line} ({match_terms(report.match)})"]
    for player, pace in zip(report.match.players[:_PLAYERS_IN_TEXT], report.paces, strict=False):
        lines.append("{}: {} APM, {} PPS, {} VS".format(player.name, *pace.in_words))
    return "\n".join(lines)


def pace_fields(pace: Pace, theme: Theme) -> list[Field]:
    return [(figure, theme.text) for figure in pace.in_words]


def players_table(
    report: MatchReport, shown: Sequence[int], theme: Theme, width: int, most_rows: int
) -> list[Row]:
    """The best that fit, and always those who are `shown`."""
    players, records = report.match.players, []
    is_crowd, has_points = len(players) > 2, any(each.points for each in players)
    for index, (player, pace) in enumerate(zip(players, report.paces, strict=False)):
        style = theme.accent if is_crowd and index in shown else theme.bold
        records.append(
            [
                (ordinal(player.place) if is_crowd else "", theme.muted),
                (f"{team_letter(player.team)} {player.name}".strip(), style),
                (str(player.points or player.wins) if is_crowd or has_points else "", theme.warn),
                *pace_fields(pace, theme),
            ]
        )
    score = ("Points" if has_points else "Wins" if is_crowd else "", -6)
    whole = table((("", -4), ("", 16), score, *PACE_COLUMNS), records, theme, width)
    fitting = (most_rows - len(whole.heading)) // max(map(len, whole.entries), default=1)
    best = sorted(range(len(records)), key=lambda index: index not in shown)[
        : max(len(shown), fitting)
    ]
    return Table(whole.heading, [whole.entries[index] for index in sorted(best)]).rows


def rounds_table(report: MatchReport, shown: Sequence[int], theme: Theme, width: int) -> Table:
    players, records = report.match.players, []
    for played in report.rounds:
        won = [players[who] for who in played.winners if who < len(players)]
        winner = team_name(won[0].team) or won[0].name if won else "drawn"
        record: list[Field] = [
            (str(played.number), theme.muted),
            (winner, theme.bold if won else theme.muted),
            (clock(played.frames), theme.text),
        ]
        for who in shown:
            pace = played.paces[who] if who < len(played.paces) else None
            figures = "{:>5} {} {:>5}".format(*pace.in_words) if pace else ""
            record.append((figures, theme.good if who in played.winners else theme.text))
        records.append(record)
    by_player = [(players[who].name, -_BY_ROUND_WIDTH - 1) for who in shown]
    listing = table((("", -2), ("Won by", 16), ("Time", -5), *by_player), records, theme, width)
    caption = flowed([cells("By round, with APM, PPS and VS", theme.muted)], width)
    return listing._replace(heading=caption + listing.heading)

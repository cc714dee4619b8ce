"""A season's report and a player's, as tables and as text for a chat."""

from collections.abc import Sequence

from twinwell_protocol.counting import counted
from twinwell_protocol.matches import PastMatch
from twinwell_protocol.messages import PlayerReport, Season
from twinwell_protocol.seasons import Feat, Rivalry, SeasonName, Standing, WonLost

from ..cells.canvas import Row, cells
from .match_tables import PACE_COLUMNS, pace_fields
from .page import flowed
from .tables import Field, Table, table
from .theme import Theme
from .words import bars, ordinal, when, won_lost

_DAY = "%Y-%m-%d"
_PLAYERS_IN_TEXT = 10
_SHARE_WIDTH = 10


def span_of(season: SeasonName) -> str:
    began = when(season.started_at, _DAY)
    return f"{began} to {when(season.ended_at, _DAY)}" if season.ended_at else f"since {began}"


def season_text(report: Season) -> str:
    rows = report.table[:_PLAYERS_IN_TEXT]
    lines = [f"{x.rank}. {x.name}: {', '.join(_facts(x))}" for x in rows]
    return "\n".join([f"{report.season.name}, {span_of(report.season)}", *lines])


def standings_table(rows: Sequence[Standing], me: str, theme: Theme, width: int) -> Table:
    has_matches, has_titles = any(any(x.matches) for x in rows), any(x.titles for x in rows)
    columns = (
        *(("#", -2), ("Player", 16), ("Matches", -7) if has_matches else ("", 0)),
        *(("Rounds", -9), ("Streak", -6), ("Titles", -6) if has_titles else ("", 0)),
    )
    records = [
        [
            (str(row.rank), theme.muted),
            (row.name, theme.accent if row.name == me else theme.bold),
            (won_lost(row.matches) if has_matches else "", theme.warn),
            (won_lost(row.rounds), theme.text),
            (str((row.streak if has_matches else row.round_streak) or "-"), theme.good),
            (str(row.titles or "-") if has_titles else "", theme.warn),
            *pace_fields(row.pace, theme),
        ]
        for row in rows
    ]
    return table((*columns, *PACE_COLUMNS), records, theme, width)


def pairs_of(report: Season) -> list[tuple[Standing, Rivalry]]:
    """Each pair who met in it, once: the most played first, and the better placed on the left."""
    rows = {row.player: row for row in report.table}
    met = (x for x in report.rivalries if any(x.rounds) and {x.player, x.rival} <= rows.keys())
    pairs = [(rows[x.player], x) for x in met if rows[x.player].rank < rows[x.rival].rank]
    return sorted(pairs, key=lambda pair: -sum(pair[1].rounds))


def pairs_table(pairs: Sequence[tuple[Standing, Rivalry]], theme: Theme, width: int) -> Table:
    columns = (("", -16), ("", 1), ("", 16), ("Matches", -7), ("Rounds", -9), ("", _SHARE_WIDTH))
    records = [
        [(row.name, theme.bold), ("v", theme.muted), *_rivalry(each, theme)] for row, each in pairs
    ]
    return table(columns, records, theme, width)


def records_table(feats: Sequence[Feat], theme: Theme, width: int) -> Table:
    records = [[(x.title, theme.text), (x.figure, theme.warn), (x.name, theme.bold)] for x in feats]
    return table(
        (
            ("", 22),
            ("", -6),
            ("", 0),
        ),
        records,
        theme,
        width,
    )


def matches_table(matches: Sequence[PastMatch], theme: Theme, width: int) -> Table:
    records = [[(when(x.played_at), theme.muted), (x.line, theme.text)] for x in matches]
    return table((("", 16), ("", 0)), records, theme, width)


def player_rows(report: PlayerReport, theme: Theme, width: int) -> list[Row]:
    standing, trend = report.standing, report.trend
    place = f"{ordinal(standing.rank)} in" if standing.rank else "Has not played in"
    facts = [f"{place} {report.season.name}", *(_facts(standing) if standing.rank else ())]
    rows = [cells(" · ".join(facts), theme.text), []]
    series = {
        "Rounds won": ([100 * x.rounds[0] / max(1, sum(x.rounds)) for x in trend], "{:.0f}%"),
        "APM": ([x.pace.apm for x in trend], "{:.1f}"),
        "PPS": ([x.pace.pps for x in trend], "{:.2f}"),
        "VS": ([x.pace.vs for x in trend if x.pace.vs is not None], "{:.1f}"),
    }
    charts = [
        _chart(name, values, form, theme) for name, (values, form) in series.items() if values
    ]
    if charts:
        rows.append(cells(f"Trend over {counted(len(trend), 'evening')}", theme.accent))
        rows += [*table((("", 10), ("", 0), ("", 0)), charts, theme, width).rows, []]
    if report.rivals:
        columns = (("Rivals", 16), ("Matches", -7), ("Rounds", -9), ("", _SHARE_WIDTH))
        records = [[*_rivalry(x, theme), _ever(x, theme)] for x in report.rivals]
        rows += table((*columns, ("", 0)), records, theme, width).rows
    return flowed(rows, width)


def _facts(row: Standing) -> list[str]:
    facts = {
        f"matches {won_lost(row.matches)}": any(row.matches),
        f"rounds {won_lost(row.rounds)}": True,
        f"{row.streak} in a row": row.streak > 1,
        counted(row.titles, "title"): row.titles > 0,
    }
    return [fact for fact, holds in facts.items() if holds]


def _chart(name: str, values: Sequence[float], form: str, theme: Theme) -> list[Field]:
    steps = [round(100 * value) for value in values]
    ends = " → ".join(map(form.format, (values[0], values[-1]) if values[1:] else values))
    chart = bars(steps, min(steps), max(steps)) if steps[1:] else ""
    return [(name, theme.muted), (chart, theme.good), (ends, theme.text)]


def _rivalry(rivalry: Rivalry, theme: Theme) -> list[Field]:
    return [
        (rivalry.name, theme.bold),
        (won_lost(rivalry.matches) if any(rivalry.matches) else "-", theme.warn),
        (won_lost(rivalry.rounds), theme.text),
        _share(rivalry.rounds, theme),
    ]


def _ever(rivalry: Rivalry, theme: Theme) -> Field:
    if rivalry.rounds_ever == rivalry.rounds:
        return "", theme.muted
    return f"ever: {won_lost(rivalry.matches_ever)}, {won_lost(rivalry.rounds_ever)}", theme.muted


def _share(figures: WonLost, theme: Theme) -> Row:
    if not any(figures):
        return []
    won = round(_SHARE_WIDTH * figures[0] / sum(figures))
    return cells("█" * won, theme.good) + cells("░" * (_SHARE_WIDTH - won), theme.bad)

"""`--results`: the latest evening in the open rooms, as text, JSON or a saved page."""

import json
import sys
from pathlib import Path
from typing import Any

from twinwell_protocol.matches import PastMatch
from twinwell_protocol.results_link import results_link
from twinwell_protocol.text import clean, columns

from .. import limits
from ..errors import StartupError
from ..history.evenings import Evening
from ..history.store import Store
from ..results import lines
from ..results.pages import Pages
from .administer import opened
from .announce import results_origin

_NO_LINK = "For a link, start the server with --web. For a file, use --results --save FILE."


def print_results(folder: Path, as_json: bool, file: Path | None) -> None:
    with opened(folder) as store:
        store.database.execute("BEGIN")  # so that a save meanwhile is seen whole or not at all
        origin = results_origin(folder)
        link = results_link(origin, store.links.key_of(0)) if origin else None
        if file:
            _save(store, file)
        if as_json:
            matches = store.matches.latest(0, limits.PRINTED_MATCHES, contenders=sys.maxsize)
            print(json.dumps({"link": link, "matches": [*map(_as_json, matches)]}))
        elif file:
            print(f"Saved {clean(str(file))}. It opens in any browser, with no server.")
        else:
            evening = store.evenings.report(0)
            text = _as_text(evening) if evening else [f"{lines.NOTHING_YET}."]
            print(*map(clean, text), "", link or _NO_LINK, sep="\n")


def _save(store: Store, file: Path) -> None:
    from ..results.rendering import saved

    pages = Pages(store, 0, for_file=True)
    html = saved(pages.home(), pages)
    try:
        file.write_bytes(html)
    except OSError as error:
        raise StartupError(f"cannot write {file}: {error.strerror}") from error


def _as_json(match: PastMatch) -> dict[str, Any]:
    return {
        "id": match.id,
        "room": match.room,
        "played_at": match.played_at,
        "players": [each.name for each in match.players],
        "score": [each.wins for each in match.players],
        "places": [each.place for each in match.players],
        "verdict": match.verdict,
    }


def _as_text(evening: Evening) -> list[str]:
    span = evening.span
    began, ended = lines.day(span.started_at, "%H:%M"), lines.day(span.ended_at, "%H:%M %Z")
    table, width = [], max((columns(row.name) for row in evening.table), default=0)
    for row in evening.table:
        matches = "matches {}-{}, ".format(*row.matches) if any(row.matches) else ""
        name = row.name + " " * (width - columns(row.name))
        table.append(f"{row.rank:2}. {name}  {matches}rounds {row.rounds[0]}-{row.rounds[1]}")
    results = [(x.ended_at, lines.of_tournament(x)) for x in evening.tournaments]
    results += [(x.played_at, lines.of_match(x)) for x in evening.matches]
    results += [(x.played_at, lines.of_round(x, evening.winners[x.id])) for x in evening.rounds]
    results.sort(key=lambda result: -result[0])
    listed = [f"{lines.day(at, '%H:%M')}  {line}" for at, line in results]
    if evening.has_more:
        listed.append("Earlier ones are on the page.")
    heading = f"{lines.day(span.started_at)}, {began} to {ended}"
    return [heading, *(line for part in (table, listed) if part for line in ("", *part))]

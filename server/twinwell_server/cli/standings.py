"""`--standings`: how a room's tournament or tally stands."""

import json
from pathlib import Path
from typing import Any

import msgspec

from twinwell_protocol import messages as m
from twinwell_protocol.standings import places_text, ranked, standings_text
from twinwell_protocol.text import tidy

from ..errors import StartupError
from ..logic.formats import tournament_of
from ..logic.formats.view import view_of
from ..logic.stored import StoredRoom
from .administer import opened


def print_standings(folder: Path, name: str, as_json: bool) -> None:
    with opened(folder) as store:
        room = next((room for room, _ in store.rooms.read(name)), None)
        tournament = None
        if room and room.tournament:
            tournament = view_of(tournament_of(room.tournament), room.name)
        elif not room:
            tournament = store.rooms.last_tournament(name)
    if tournament:
        report, text = _of_tournament(tournament), standings_text(tournament)
    elif room:
        report = _of_tally(room)
        text = _tally_text(report)
    else:
        raise StartupError(f"there is no room called {tidy(name)!r} in {folder}")
    print(json.dumps(report) if as_json else text)


def _of_tournament(tournament: m.Tournament) -> dict[str, Any]:
    rows = [msgspec.structs.asdict(entrant) for entrant in ranked(tournament)]
    return {
        "room": tournament.room,
        "format": tournament.format,
        "finished": tournament.finished,
        "standings": [{key: row[key] for key in row if key != "member"} for row in rows],
        "awards": [
            {"title": each.title, "name": tournament.entrants[each.entrant].name, "feat": each.feat}
            for each in tournament.awards
        ],
    }


def _of_tally(room: StoredRoom) -> dict[str, Any]:
    players = [x for x in room.members if x.played or x.wins or x.number in room.last_lineup]
    return {
        "room": room.name,
        "format": room.options.format,
        "finished": room.match_over,
        "standings": [
            {
                "name": each.name,
                "place": 1 + sum(other.wins > each.wins for other in players),
                "wins": each.wins,
                "bot": each.bot,
            }
            for each in sorted(players, key=lambda each: -each.wins)
        ],
        "awards": [],
        "last_match": [{"name": name, "wins": wins} for name, wins in room.last_match],
    }


def _tally_text(report: dict[str, Any]) -> str:
    rows = [(row["place"], row["name"], f"wins {row['wins']}") for row in report["standings"]]
    lines = [places_text(report["room"], report["format"], report["finished"], rows)]
    if (last := report["last_match"]) and not report["finished"]:
        lines.append(tidy("Last match: " + ", ".join(f"{x['name']} {x['wins']}" for x in last)))
    return "\n".join(lines)

"""Whose wins the score between rounds is made of."""

from twinwell_protocol import messages as m
from twinwell_protocol.formats import traits_of

from ...drawing.words import team_name
from ...net.tournament import open_matches


def room_score(room: m.RoomView) -> list[tuple[str, int]]:
    """A finished match keeps its score, whoever has left, until others sit down or win."""
    players = [each for each in room.members if each.role == m.Role.SEATED or each.wins]
    wins, last = {each.name: each.wins for each in players}, dict(room.last_match)
    is_unchanged = wins.items() <= last.items() or (
        wins.keys() <= last.keys() and not any(wins.values())
    )
    teams = {each.name: team_name(each.team) for each in (*room.absent, *room.members)}
    sides: dict[str, int] = {}
    for name, won in (last if last and is_unchanged else wins).items():
        side = teams.get(name) or name
        sides[side] = max(won, sides.get(side, 0))
    order = list(dict.fromkeys(teams[each.name] or each.name for each in room.members))
    return sorted(sides.items(), key=lambda side: [*order, side[0]].index(side[0]))


def match_score(tournament: m.Tournament, id: int | None) -> list[tuple[str, int]]:
    """Empty if that match is over, or is only one round of a table."""
    match = next((each for each in open_matches(tournament) if each.id == id), None)
    if not match or traits_of(tournament.format).for_points:
        return []
    sides = zip(match.players, match.score, strict=True)
    return [(tournament.entrants[who].name, won) for who, won in sides if who is not None]

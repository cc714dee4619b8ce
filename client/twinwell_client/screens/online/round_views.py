"""What each well of a live round says about itself: marks, figures and banners."""

import math

from twinwell_engine import FPS, Ending
from twinwell_protocol.counting import listed
from twinwell_protocol.formats import traits_of
from twinwell_protocol.limits import BATCH_FRAMES
from twinwell_protocol.matches import takes_the_match
from twinwell_protocol.messages import Out
from twinwell_protocol.rounds import winners

from ...cells.canvas import Row, cells, wrap
from ...drawing.effects import Effects
from ...drawing.lettering import large, medium
from ...drawing.panel import WellView, versus_figures
from ...drawing.theme import Theme
from ...drawing.words import handicap, ordinal, player_label, team_letter, team_name
from ...net.round import LiveRound
from ...net.session import Session
from ...net.tournament import entrant_of

_BANNER_WIDTH = 20
_USUAL_LAG_FRAMES = 2 * BATCH_FRAMES  # a batch in the making, and a bundle


def verdict(live: LiveRound, theme: Theme) -> Row:
    assert live.result
    if live.result.called_off:
        return cells("CALLED OFF", theme.warn)
    if live.result.void:
        return cells("NO RESULT", theme.warn)
    won = winners(live.header, live.result.placings)
    if live.seat is None and won:
        first = live.header.players[won[0]]
        return cells(f"{team_name(first.team) or first.name} wins", theme.good)
    if live.seat is None or (not won and live.result.placings[live.seat].place == 1):
        return cells("DRAW", theme.warn)
    return cells("YOU WIN", theme.good) if live.seat in won else cells("YOU LOSE", theme.bad)


def well_view(live: LiveRound, seat: int, effects: Effects, viewer: int) -> WellView:
    """Targets and teammates are marked as `viewer`, the seat of the large well, sees them."""
    track, targets = live.tracks[seat], live.targets
    view = WellView(track, effects, live.header.players[seat].name, seat=seat)
    if seat != viewer:
        view.friend = live.header.side(seat) == live.header.side(viewer)
        if targets and not track.well.ended:
            view.target, view.attacker = targets[viewer] == seat, targets[seat] == viewer
    return view


def first_to(session: Session, live: LiveRound) -> int:
    """The wins that take this round's match, or 0 if it is not that kind."""
    options = session.room.options if session.room else None
    if not options or traits_of(options.format).for_points:
        return 0
    return options.first_to or int(live.match is not None)


def is_for_points(session: Session, live: LiveRound) -> bool:
    tournament = session.tournament
    return live.match is not None and bool(tournament and traits_of(tournament.format).for_points)


def is_in_a_match(session: Session, live: LiveRound) -> bool:
    return live.match is not None or first_to(session, live) > 0


def wins_of(session: Session, live: LiveRound, seat: int) -> int:
    """The rounds that this seat has won in the present match, or its points."""
    member, tournament = live.members[seat], session.tournament
    if tournament and is_for_points(session, live):
        who = entrant_of(tournament, member)
        return 0 if who is None else tournament.entrants[who].points
    if live.result:
        return live.result.wins[seat]
    for match in tournament.matches if tournament and live.match is not None else ():
        if tournament and match.id == live.match:
            scores = dict(zip(match.players, match.score, strict=True))
            return scores.get(entrant_of(tournament, member), 0)
    members = session.room.members if session.room else []
    return next((each.wins for each in members if each.id == member), 0)


def match_point(session: Session, live: LiveRound) -> list[int]:
    """The seats for whom this round, or once it is over the next, would win a match of several."""
    goal, win_by = first_to(session, live), session.room.options.win_by if session.room else 1
    if not goal or max(goal, win_by) < 2 or (live.result and live.result.match_over):
        return []
    seats, side = range(len(live.tracks)), live.header.side
    wins = [wins_of(session, live, seat) for seat in seats]

    def would_take_it(seat: int) -> bool:
        rivals = (wins[other] for other in seats if side(other) != side(seat))
        return takes_the_match(wins[seat] + 1, rivals, goal, win_by)

    return [seat for seat in seats if wins[seat] + 1 >= goal and would_take_it(seat)]


def match_point_names(session: Session, live: LiveRound) -> str:
    players = (live.header.players[seat] for seat in match_point(session, live))
    return listed(list(dict.fromkeys(team_name(player.team) or player.name for player in players)))


def match_point_rows(session: Session, live: LiveRound, theme: Theme) -> list[Row]:
    if not (names := match_point_names(session, live)):
        return []
    who = wrap(cells(f"for {names}", theme.text), _BANNER_WIDTH)
    return [[], cells(" MATCH POINT ", theme.filled("warn")), *who]


def knock_out_card(live: LiveRound, out: Out, theme: Theme) -> list[Row]:
    """For the player's own well. A team has no place until its last well is out."""
    header, frames = live.header, dict[int, float]()
    for seat in range(len(live.tracks)):
        lasted = live.outs[seat].frame if seat in live.outs else math.inf
        frames[header.side(seat)] = max(frames.get(header.side(seat), 0), lasted)
    title, *why = seat_banner(live, out.seat, theme, 0)
    if (ours := frames[header.side(out.seat)]) == math.inf:
        return [title, *why, [], cells("your team plays on", theme.text)]
    place = ordinal(1 + sum(frame > ours for frame in frames.values()))
    lettering = medium(place.upper(), theme.warn, theme) if theme.unicode else []
    return [title, *why, [], *lettering, cells(f"{place} of {len(frames)}", theme.bold)]


def add_figures(view: WellView, session: Session, live: LiveRound, seat: int, now: float) -> None:
    player, member = live.header.players[seat], live.members[seat]
    wins, burden = wins_of(session, live, seat), handicap(player.attack_percent, 0)
    view.name = player_label(player)
    view.badge = " ".join(filter(None, (team_letter(player.team), burden, f"★{wins}")))
    view.figures = [*versus_figures(view.track), ("PING", str(session.pings.get(member, 0)))]
    if seat != live.seat and (lag := lag_seconds(live, seat, now)):
        view.figures.append(("LAG", f"{lag:.1f}s"))


def lag_seconds(live: LiveRound, seat: int, now: float) -> float:
    if live.result or seat in live.outs:
        return 0
    return (
        max(0, live.lag_frames(seat, now) - _USUAL_LAG_FRAMES) // BATCH_FRAMES * BATCH_FRAMES / FPS
    )


def seat_banner(live: LiveRound, seat: int, theme: Theme, now: float) -> list[Row]:
    if out := live.outs.get(seat):
        by = "" if out.by is None else f"by {live.header.players[out.by].name}"
        why = wrap(cells(out.forfeit or by, theme.text), _BANNER_WIDTH) if out.forfeit or by else []
        return [cells("FORFEIT" if out.forfeit else "KO", theme.bad), *why]
    if seat != live.seat and (lag := int(lag_seconds(live, seat, now))) and not live.paused:
        return [cells(f"lag {lag}s", theme.warn)]
    return []


def round_banner(live: LiveRound, theme: Theme, now: float) -> list[Row]:
    """News of the whole round, for the large well."""
    if live.result:
        return [verdict(live, theme)]
    if live.paused:
        names = listed([live.header.players[seat].name for seat in live.paused.awaited])
        return [
            cells("PAUSED", theme.warn),
            *wrap(cells(f"waiting for {names}", theme.text), _BANNER_WIDTH),
            cells(f"{math.ceil(live.pause_seconds_left(now))} s", theme.muted),
        ]
    if (seconds := math.ceil(live.countdown(now))) > 0:
        return large(str(min(seconds, 3)), "SOZ"[min(seconds, 3) - 1], theme)
    if live.well.ended and live.well.ended.how is Ending.FINISHED:
        return [cells("TIME", theme.warn)]
    if live.out_of_lease(now):
        return [cells("FROZEN", theme.warn), cells("waiting for server", theme.text)]
    return []

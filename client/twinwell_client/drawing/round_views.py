"""What each well of a live round says about itself: marks, figures and banners."""

import math

from twinwell_engine import FPS
from twinwell_protocol.limits import BATCH_FRAMES
from twinwell_protocol.rounds import winners

from ..net.round import LiveRound
from ..net.session import Session
from ..terminal.canvas import Row, cells, wrap
from .effects import Effects
from .lettering import large
from .panel import WellView, versus_figures
from .theme import Theme
from .words import handicap, listed, player_label, team_letter, team_name

_BANNER_WIDTH = 20
_USUAL_LAG_FRAMES = 2 * BATCH_FRAMES  # a batch in the making, and a bundle


def verdict(live: LiveRound, theme: Theme) -> Row:
    assert live.result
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
    view = WellView(track, effects, live.header.players[seat].name)
    if seat != viewer:
        view.friend = live.header.side(seat) == live.header.side(viewer)
        if targets and not track.well.ended:
            view.target, view.attacker = targets[viewer] == seat, targets[seat] == viewer
    return view


def add_figures(view: WellView, session: Session, live: LiveRound, seat: int, now: float) -> None:
    player, member = live.header.players[seat], live.members[seat]
    members = session.room.members if session.room else []
    wins = next((each.wins for each in members if each.id == member), 0)
    burden = handicap(player.attack_percent, 0)
    view.name = player_label(player)
    view.badge = " ".join(filter(None, (team_letter(player.team), burden, f"★{wins}")))
    view.figures = [*versus_figures(view.track), ("PING", str(session.pings.get(member, 0)))]
    if seat != live.seat:
        view.figures.append(("LAG", f"{lag_seconds(live, seat, now):.1f}s"))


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
    if live.out_of_lease(now):
        return [cells("FROZEN", theme.warn), cells("waiting for server", theme.text)]
    return []

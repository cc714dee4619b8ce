"""A look at a room's wells from the lobby, without joining it."""

from itertools import islice

from twinwell_protocol import messages as m

from .room import Room

_WELLS = 8
_ROWS = 20


def glimpse(name: str, room: Room | None) -> m.Glimpse:
    """Only of what anyone could walk in and watch."""
    if room is None or not room.listing or room.listing.locked:
        return m.Glimpse(name)
    wells = (
        m.GlimpsedWell(player.name, "".join(track.well.stack.kinds[:_ROWS]).rstrip("."))
        for played in room.rounds.in_play.values()
        for player, track in zip(played.header.players, played.tracks, strict=True)
        if not track.well.ended
    )
    return m.Glimpse(name, list(islice(wells, _WELLS)))

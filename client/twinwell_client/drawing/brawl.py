"""The score of a brawl, on its wells."""

from collections.abc import Sequence

from twinwell_protocol.rounds import Header, knockouts_of, places_of

from .panel import WellView
from .words import ordinal


def add_brawl_scores(views: Sequence[WellView], header: Header) -> None:
    """`views` are by seat. Under other rules they are left as they are."""
    tracks = [view.track for view in views]
    if not tracks[0].well.rules.brawl_seconds:
        return
    for view, count, place in zip(
        views, knockouts_of(tracks), places_of(header, tracks), strict=True
    ):
        if view.figures:
            # Rates give up their rows, since the column has none to spare.
            others = [figure for figure in view.figures if figure[0] not in ("PPS", "APM")]
            sent = ("SENT", str(view.track.stats.attack))
            view.figures = [(ordinal(place), f"{count} KO"), sent, *others]
        else:
            view.badge = f"{ordinal(place)} {count} KO"

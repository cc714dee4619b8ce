"""What a round's result and a match's summary both say at the top."""

from twinwell_protocol.counting import listed

from ...cells.canvas import Row, cells
from ...drawing.page import paragraph
from ...drawing.theme import Theme
from ...drawing.words import head_to_head
from ...net.round import LiveRound

_COLUMNS_PER_NAME = 4  # of those who played by touch, so that they take a few rows at most


def round_news(live: LiveRound, theme: Theme, width: int) -> list[Row]:
    assert live.result
    rows, players = [], live.header.players
    if live.result.void:
        rows.append(cells("A player was taken out, so it counts for nothing", theme.warn))
    for out in live.outs.values():
        if out.forfeit and (len(players) == 2 or out.seat == live.seat):
            rows.append(cells(f"Forfeit: {players[out.seat].name} {out.forfeit}", theme.text))
    if tapping := [players[seat].name for seat in live.result.by_touch]:
        names = listed(tapping, most=width // _COLUMNS_PER_NAME)
        rows += paragraph(f"{names} played by touch", theme.text, width)
    if (saved := live.saved) and saved.error:
        rows += paragraph(f"Not saved: {saved.error}", theme.bad, width)
    elif saved:
        facts = ["Saved on the server"]
        facts += [f"rating {old} → {new}" for seat, old, new in saved.ratings if seat == live.seat]
        if saved.head_to_head and live.seat in (0, 1):
            rounds = head_to_head(*saved.head_to_head[:: -1 if live.seat else 1])
            facts.append(f"{rounds} in all rounds" if rounds and live.result.match else rounds)
        rows.append(cells(" · ".join(filter(None, facts)), theme.muted))
    return rows

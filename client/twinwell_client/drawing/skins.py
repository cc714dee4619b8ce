"""How a well looks under each set of shapes. Two of them copy the programs that they come from."""

from typing import NamedTuple

from twinwell_engine import Rules


class Skin(NamedTuple):
    framed_rows: int = 20
    shows_sky: bool = True  # the rows above the frame
    piece_colour: str = ""  # one for all, and then the stack is red
    most_previews: int = 99
    figures: tuple[str, ...] = ()  # in place of ours
    game_over: str = "GAME OVER"
    asks_again: bool = False


_SKINS = {
    "guideline": Skin(),
    "retro": Skin(framed_rows=22, piece_colour="O", figures=("Point=",), asks_again=True),
    "classic": Skin(
        shows_sky=False,
        most_previews=2,
        figures=("TIME", "LEVEL", "LINE"),
        game_over="GameOver",
        asks_again=True,
    ),
}


def skin_of(rules: Rules) -> Skin:
    return _SKINS[rules.shapes]

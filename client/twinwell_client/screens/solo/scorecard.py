"""A solo game's splits against the best, its keys a piece and its faulty pieces."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from twinwell_engine import FPS, Rules
from twinwell_protocol.counting import counted

from ...cells.canvas import Row, Style, cells
from ...drawing.panel import Figure
from ...drawing.tables import columns_row
from ...drawing.theme import Theme
from ...drawing.words import clock
from ...profile.bests import read_bests
from ...profile.results import Result, read_results
from ...solo.game import SoloGame
from ...solo.tally import even_splits, split_lines
from ...ui.context import Context
from ...ui.intents import Intents, Work
from ..saving import save_result

_A_ROW, _A_NARROW_ROW = 9, 4  # of faulty pieces
_LABEL_WIDTH = 22


class Pace(NamedTuple):
    label: str = ""
    splits: Sequence[int] = ()


class Scorecard:
    """`name` is that of the best. Only a `timed` game has splits, and shows any of this."""

    def __init__(
        self,
        context: Context,
        name: str,
        rules: Rules,
        *,
        timed: bool,
        read_best: Callable[[], Pace] | None = None,
    ) -> None:
        self._context, self._name, self._rules, self._timed = context, name, rules, timed
        self._best, self._read_best = Pace(), read_best or self._read_lasting_best

    def fetch_best(self) -> Intents:
        def note(best: Pace) -> None:
            self._best = best

        # Saving the game says what is wrong with a file. Until then there is no best to race.
        return Work(self._read_best, note, lambda error: None) if self._timed else None

    def keep(self, game: SoloGame) -> Intents:
        stats, splits = game.track.stats, tuple(self.splits(game)) if self._timed else ()
        result = Result(
            int(time.time()), game.well.frame, stats.pieces, stats.attack, stats.score, None, splits
        )
        return [save_result(self._context, self._name, result), self.fetch_best()]

    def figures(self, game: SoloGame) -> list[Figure]:
        # Once it has ended, the game may itself be the best.
        gaps = [] if game.well.ended else self._gaps(game)
        latest = [("SPLIT", f"{gap:+.1f}") for gap in gaps[-1:]]
        return [*latest, ("KPP", f"{_keys_a_piece(game):.2f}")] if self._timed else []

    def details(self, game: SoloGame) -> Callable[[int], list[Row]]:
        """Their rows in any width, against the best as it is now."""
        theme, against = self._context.theme, self._best.label
        gaps = [(f"{gap:+.2f}", theme.bad if gap > 0 else theme.good) for gap in self._gaps(game)]
        marks = split_lines(self._rules)
        times = [(clock(frame, 2), theme.text) for frame in self.splits(game)]

        def rows(width: int) -> list[Row]:
            wide = width >= _LABEL_WIDTH + len(marks) * 10

            def line(label: str, parts: Sequence[tuple[str, Style]]) -> Row:
                sized = [(text, -9 if wide else -8, style) for text, style in parts]
                labelled = [(label, _LABEL_WIDTH, theme.muted), *sized]
                return columns_row(labelled if wide else sized, theme.text)[:width]

            heads = [(str(n) if wide or n > 99 else counted(n, "line"), theme.muted) for n in marks]
            compared = (
                [line(against, gaps)] if wide else [cells(against, theme.muted), line("", gaps)]
            )
            return [
                *_fault_rows(game.tally.faulty, theme, _A_ROW if wide else _A_NARROW_ROW),
                cells(f"Keys a piece: {_keys_a_piece(game):.2f}", theme.text),
                [],
                line("Lines", heads),
                line("Split", times),
                *(compared if gaps else []),
                [],
            ]

        return rows if self._timed else lambda width: []

    def splits(self, game: SoloGame) -> list[int]:
        """The last is the game's time, which under some rules runs on while its rows clear."""
        splits = game.tally.splits
        whole = len(splits) == len(split_lines(self._rules))
        return [*splits[:-1], game.well.frame] if whole else splits

    def _gaps(self, game: SoloGame) -> list[float]:
        pairs = zip(self.splits(game), self._best.splits, strict=False)
        return [(ours - best) / FPS for ours, best in pairs]

    def _read_lasting_best(self) -> Pace:
        """A best may have no splits: `bests.json` holds only its time."""
        profile = self._context.profile
        if (best := read_bests(profile.bests).get(self._name)) is None:
            return Pace()
        for result in read_results(profile.results).get(self._name, []):
            if result.frames == best and result.splits:
                return Pace("Against your best", result.splits)
        return Pace("Against best, evenly", even_splits(self._rules, best))


def _keys_a_piece(game: SoloGame) -> float:
    return game.tally.keys / max(1, game.track.stats.pieces)


def _fault_rows(faulty: Sequence[tuple[int, str]], theme: Theme, a_row: int) -> list[Row]:
    def line(label: str, parts: Sequence[tuple[str, str]]) -> Row:
        row = cells(f"  {label:8}", theme.muted)
        for kind, text in parts:
            row = row + cells(f" {kind}", theme.pieces[kind]) + cells(text, theme.text)
        return row

    counts = Counter(kind for _, kind in faulty).most_common()
    pieces = [(kind, f"#{number}") for number, kind in faulty]
    first, second, rest = pieces[:a_row], pieces[a_row : 2 * a_row], pieces[2 * a_row :]
    rows = [line("by kind", [(kind, f"×{count}") for kind, count in counts]), line("pieces", first)]
    if second:
        rows.append(line("", second) + cells(" …" if rest else "", theme.muted))
    return rows if faulty else []

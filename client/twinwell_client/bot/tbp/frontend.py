"""Our half of the conversation with a TBP bot, without I/O."""

from dataclasses import replace
from typing import Any, Literal

import msgspec

from twinwell_engine import Rules, Spin
from twinwell_engine.pieces import GEOMETRIES, KINDS
from twinwell_engine.stack import EMPTY

from ...errors import ClientError
from ..board import from_rows
from ..reach import spawned
from ..view import Placement, View

Message = dict[str, Any]

_ORIENTATIONS = ("north", "east", "south", "west")
_RANDOMIZERS = {"bag": "seven_bag", "uniform": "uniform"}
# What the protocol tells a bot to assume.
_ASSUMED_RULES = Rules(rotation="srs")
_MOST_MOVES = 100  # of one suggestion; looking for a route to each takes time


class _Location(msgspec.Struct):
    type: Literal["I", "O", "T", "L", "J", "S", "Z"]
    orientation: Literal["north", "east", "south", "west"]
    x: int
    y: int


class _Move(msgspec.Struct):
    location: _Location
    spin: Spin = Spin.NONE


class _Suggestion(msgspec.Struct):
    moves: list[_Move]


def rules_message(rules: Rules) -> Message:
    return {"type": "rules", "randomizer": _RANDOMIZERS[rules.randomizer]}


class Frontend:
    """Keeps the bot's picture of the game in step with the well, for one round."""

    def __init__(self) -> None:
        self._view: View | None = None  # the position the bot is thinking about
        self._offered: dict[Placement, _Move] = {}
        self._dealt: dict[int, str] = {}  # the pieces seen, by their place in the deal

    def catch_up(self, view: View) -> list[Message]:
        """Report the move that led to `view`, or start afresh if no move of the bot's did."""
        self._note_pieces(view)
        messages = self._as_a_move(view) or [*self.stop(), self._start(view)]
        self._view, self._offered = view, {}
        return messages

    def stop(self) -> list[Message]:
        thinking, self._view = self._view, None
        return [{"type": "stop"}] if thinking else []

    def choices(self, view: View, suggestion: Message) -> list[Placement]:
        """The suggested moves that can be played, best first.

        Empty if they fail only because the room's rules or gravity are not what TBP assumes.
        """
        try:
            moves = msgspec.convert(suggestion, _Suggestion).moves[:_MOST_MOVES]
        except msgspec.ValidationError as error:
            raise ClientError(f"the TBP bot sent a malformed suggestion: {error!s:.120}") from None
        self._offered = {_placement(move): move for move in moves}
        best_spin = {place[:2]: place for place in view.placements()}
        choices: list[Placement] = []
        for offered in self._offered:
            if reachable := best_spin.get(offered[:2]):
                # The room may judge the same spin differently.
                choices += dict.fromkeys((offered, reachable))
        if moves and not choices and not _assumed_places(view) & {p[:2] for p in self._offered}:
            at = moves[0].location
            raise ClientError(
                "the TBP bot offered only unreachable moves,"
                f" such as {at.type} facing {at.orientation} at x={at.x!s:.9}, y={at.y!s:.9}"
            )
        return choices

    def _as_a_move(self, view: View) -> list[Message]:
        before = self._view
        if before is None or view.placed != before.placed + 1 or not view.can_hold:
            return []
        reachable = _places(before)
        for placement, move in self._offered.items():
            held, queue = before.held, _queue(before)[1:]
            if placement.kind != before.piece.kind:
                held, queue = before.piece.kind, queue if held else queue[1:]
            if (
                view.held == held
                and _queue(view).startswith(queue)
                and placement[:2] in reachable
                and view.rows == before.after(placement)
            ):
                news = [{"type": "new_piece", "piece": kind} for kind in _queue(view)[len(queue) :]]
                return [{"type": "play", "move": msgspec.to_builtins(move)}, *news]
        return []

    def _start(self, view: View) -> Message:
        randomizer: Message = {"type": _RANDOMIZERS[view.rules.randomizer]}
        if view.rules.randomizer == "bag":
            count = _dealt_before_previews(view) + len(view.previews)
            drawn = {self._dealt.get(n) for n in range(count - count % len(KINDS), count)}
            randomizer["bag_state"] = [kind for kind in KINDS if kind not in drawn]
        return {
            "type": "start",
            "board": [[None if cell == EMPTY else cell for cell in row] for row in view.rows],
            "queue": list(_queue(view)),
            "hold": view.held,
            "combo": view.combo + 1,
            "back_to_back": view.back_to_back >= 0,
            "randomizer": randomizer,
        }

    def _note_pieces(self, view: View) -> None:
        first_preview = _dealt_before_previews(view)
        self._dealt.update(enumerate(view.previews, first_preview))
        if view.can_hold:
            self._dealt[first_preview - 1] = view.piece.kind


def _queue(view: View) -> str:
    return view.piece.kind + view.previews


def _dealt_before_previews(view: View) -> int:
    return view.placed + (view.held is not None) + 1


def _placement(move: _Move) -> Placement:
    # TBP turns every piece about one of its own cells, I and O included.
    at = move.location
    cells = GEOMETRIES[_ASSUMED_RULES.shapes].shapes[at.type].cells
    for _ in range(_ORIENTATIONS.index(at.orientation)):
        cells = tuple((y, -x) for x, y in cells)
    return Placement(at.type, tuple(sorted((at.x + x, at.y + y) for x, y in cells)), move.spin)


def _assumed_places(view: View) -> set[tuple[object, ...]]:
    """The places that can be reached under the rules that TBP tells the bot to assume."""
    board = from_rows(view.rows)
    piece = spawned(_ASSUMED_RULES, board, view.piece.kind, after_clear=False) or view.piece
    assumed = replace(view, rules=_ASSUMED_RULES, piece=piece, can_hold=True)
    return _places(assumed)


def _places(view: View) -> set[tuple[object, ...]]:
    """Its placements, whatever their spin."""
    return {place[:2] for place in view.placements()}

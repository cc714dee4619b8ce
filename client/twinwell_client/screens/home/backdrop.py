"""Quiet games behind the home screen's menu. They cost nothing once nobody is looking."""

from typing import TYPE_CHECKING

from twinwell_engine import FPS, WIDTH, Well
from twinwell_engine.stack import EMPTY

from ...cells.canvas import Canvas, cells
from ...drawing.page import Area
from ...drawing.theme import Theme
from ...runtime import NEVER
from ...solo.modes import MODES

if TYPE_CHECKING:
    from ...bot.virtual_player import VirtualPlayer

IDLE_SECONDS = 60.0
_FIRST_WAIT_SECONDS = 0.3  # the menu comes first, and the bot is imported after it
_STEP_FRAMES = 8
_LEVEL = 3  # untidy enough for a stack to look at
_PIECES_A_SECOND = 0.9
_HEAD_START_PIECES = 14
_ROWS = 22


class Backdrop:
    def __init__(self, now: float) -> None:
        self._players: list[VirtualPlayer] = []
        self._wanted = 0
        self._due, self._awake_until = now + _FIRST_WAIT_SECONDS, now + IDLE_SECONDS

    def wake(self, now: float) -> None:
        self._awake_until = now + IDLE_SECONDS

    def sleep(self) -> None:
        self._awake_until = -NEVER

    def tick(self, now: float) -> float:
        if now >= self._awake_until:
            return NEVER
        if now >= self._due:
            self._due = now + _STEP_FRAMES / FPS
            if len(self._players) < self._wanted:  # one at a time, so that no key waits long
                self._players.append(_player(int(now * 1000) % 2**30 + 1))
            for player in self._players[: self._wanted]:
                for _ in range(_STEP_FRAMES):
                    player.play_frame()
        return self._due

    def draw(self, canvas: Canvas, theme: Theme, area: Area) -> None:
        scale = 2 if area.height >= 2 * _ROWS else 1
        each = 2 * scale * (WIDTH + 2)
        self._wanted = (area.width + 4 * scale) // each
        pitch = area.width // max(1, self._wanted)
        for index, player in enumerate(self._players[: self._wanted]):
            left = area.x + index * pitch + (pitch - 2 * scale * WIDTH) // 2
            for x, y, kind in _blocks(player.well):
                block = cells("░░" * scale, theme.pieces.get(kind, theme.muted))
                if (top := area.bottom - (y + 1) * scale) >= area.y:
                    canvas.block(left + 2 * scale * x, top, [block] * scale)


def _player(seed: int) -> "VirtualPlayer":
    from ...bot.levels import LEVELS, LevelBrain
    from ...bot.virtual_player import VirtualPlayer

    well, brain = Well(MODES["zen"].rules(), seed), LevelBrain(LEVELS[_LEVEL], seed)
    hasty = VirtualPlayer(well, brain, 20)
    for _ in range(3 * _HEAD_START_PIECES):
        hasty.play_frame()
    return VirtualPlayer(well, brain, _PIECES_A_SECOND)


def _blocks(well: Well) -> list[tuple[int, int, str]]:
    rows = enumerate(well.stack.kinds[: well.stack.top])
    stacked = [(x, y, kind) for y, row in rows for x, kind in enumerate(row) if kind != EMPTY]
    piece = well.piece
    return stacked + [(x, y, piece.kind) for x, y in piece.cells] if piece else stacked

"""Who attacks whom."""

from collections.abc import Sequence
from random import Random

from twinwell_protocol.messages import AIMS, Aim
from twinwell_protocol.rounds import Header

from ...errors import RefusalError
from .referee import Referee


class Targeting:
    """Every player has a target at all times, so that screens can mark it before they attack."""

    def __init__(self, header: Header, referees: Sequence[Referee], random: Random) -> None:
        self._referees = referees
        self._random = random
        self._sides = [header.side(seat) for seat in range(len(referees))]
        self._modes = ["even"] * len(referees)
        self._taken = [0] * len(referees)  # lines aimed at each seat so far
        self._last_attackers: list[int | None] = [None] * len(referees)
        self.targets = list(range(len(referees)))
        self._changed = False
        for seat in range(len(referees)):
            self._retarget(seat)

    def take_changes(self) -> list[int]:
        """All the targets if any has changed. A duel has nothing to mark."""
        changed, self._changed = self._changed, False
        return self.targets[:] if changed and len(self.targets) > 2 else []

    def aim(self, seat: int, aim: Aim) -> None:
        if aim.mode not in AIMS:
            raise RefusalError("aim", f"the ways to aim are {', '.join(AIMS)}")
        if aim.mode == "manual" and aim.seat not in self._rivals(seat):
            raise RefusalError("aim", "you can only aim at a rival who is still in the round")
        self._modes[seat] = aim.mode
        if aim.mode == "manual":
            self._set(seat, aim.seat)
        else:
            self._retarget(seat)

    def attack(self, seat: int, lines: int) -> Referee | None:
        """The victim of an attack, or None when no rival is left."""
        victim = self.targets[seat]
        if not self._referees[victim].alive:
            return None
        self._taken[victim] += lines
        self._last_attackers[victim] = seat
        self._retarget(seat)
        if self._modes[victim] == "payback":
            self._retarget(victim)
        return self._referees[victim]

    def knocked_out(self, victim: int) -> None:
        for seat, target in enumerate(self.targets):
            if target == victim:
                self._retarget(seat)

    def follow_the_weakest(self) -> None:
        hunters = [seat for seat, mode in enumerate(self._modes) if mode == "weakest"]
        danger = self._danger() if hunters else []
        for seat in hunters:
            self._set(seat, max(self._rivals(seat), key=danger.__getitem__, default=None))

    def _danger(self) -> list[int]:
        wells = (referee.track.well for referee in self._referees)
        return [well.stack.top + well.garbage.lines for well in wells]

    def _rivals(self, seat: int) -> list[int]:
        """Starting from the next seat, so that ties spread round the room."""
        ring = [*self._referees[seat + 1 :], *self._referees[:seat]]
        return [r.seat for r in ring if r.alive and self._sides[r.seat] != self._sides[seat]]

    def _retarget(self, seat: int) -> None:
        rivals, mode = self._rivals(seat), self._modes[seat]
        if not rivals or (mode == "manual" and self.targets[seat] in rivals):
            return
        if mode == "payback" and self._last_attackers[seat] in rivals:
            self._set(seat, self._last_attackers[seat])
        elif mode == "random":
            self._set(seat, self._random.choice(rivals))
        elif mode == "weakest":
            self._set(seat, max(rivals, key=self._danger().__getitem__))
        else:
            self._set(seat, min(rivals, key=self._taken.__getitem__))

    def _set(self, seat: int, target: int | None) -> None:
        if target is not None and target != self.targets[seat]:
            self.targets[seat] = target
            self._changed = True

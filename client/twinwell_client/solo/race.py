"""A solo game that friends can play alike, as a command and as a link."""

from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from twinwell_engine import Rules

from .modes import DAILY, MODES, Mode, mode_named, parse_length, parse_seed, versus_rules


class Race(NamedTuple):
    mode: Mode
    seed: int | None = None
    base: Rules | None = None

    @staticmethod
    def from_query(query: str) -> "Race":
        """Raises ValueError, naming the part that will not do."""
        parts = dict(parse_qsl(query))
        mode = mode_named(parts.get("solo", "sprint"))
        if mode is DAILY and parts.keys() & {"seed", "lines", "rules"}:
            raise ValueError(
                "the daily is the same for everyone, and takes no seed, lines or rules"
            )
        if "lines" in parts:
            if not mode.lines:
                raise ValueError("lines goes with sprint or dig")
            mode = mode.of_length(parse_length(parts["lines"]))
        seed = parse_seed(parts["seed"]) if "seed" in parts else None
        return Race(mode, seed, versus_rules(parts["rules"]) if "rules" in parts else None)

    @property
    def query(self) -> str:
        return urlencode(self._parts, safe=",=")

    @property
    def command(self) -> str:
        return " ".join(["tetris-client", *(f"--{k} {value}" for k, value in self._parts.items())])

    @property
    def _parts(self) -> dict[str, object]:
        lines = None if self.mode == MODES[self.mode.name] else self.mode.lines
        parts = {"solo": self.mode.name, "seed": self.seed, "lines": lines, "rules": self.base}
        return {name: value for name, value in parts.items() if value is not None}

"""Rules as frozen data, and the presets. docs/rules.md explains every value.

Rules travel and are stored with their defaults left out, so neither a default nor the meaning
of a value may ever change: new behaviour is a new value.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

Value = bool | int | str

_SWITCH = (False, True)
OPTIONS: Mapping[str, Sequence[Value]] = {
    "shapes": ("guideline", "retro", "classic"),
    "rotation": ("srs+", "srs", "one_way"),
    "randomizer": ("bag", "uniform"),
    "previews": range(6),
    "hold": _SWITCH,
    "ghost": _SWITCH,
    "hard_drop": _SWITCH,
    "gravity": ("versus", "league", "steady", "marathon", "retro", "classic"),
    "locking": ("delay", "fall", "touch"),
    "lock_frames": range(1, 121),
    "lock_resets": range(31),
    "clearing": ("instant", "row_by_row", "pause"),
    "spins": ("t_spin", "all_mini", "none"),
    "scoring": ("guideline", "lines"),
    "attack": ("guideline", "multiplier", "surge", "lines"),
    "garbage_delay": range(301),
    "garbage_cap": range(1, 41),
    "margin_seconds": range(1801),
    "losing": ("block_out", "centre", "never"),
    "dig_rows": range(19),
    "dig_more": range(10_001),
    "goal_lines": range(10_001),
    "goal_seconds": range(3601),
    "brawl_seconds": range(1201),
    "spawn": ("low", "high"),
    "clutch": _SWITCH,
    "opener_pieces": range(101),
    "garbage_messiness": range(101),
}
# Rules are named without regard to these, so a stored `league` that lacks them keeps its name.
FINE_POINTS = {"spawn", "clutch", "opener_pieces"}


class RulesError(ValueError):
    """An unknown preset, option or value. The message lists the valid ones."""


def allowed(option: str) -> str:
    """The values of an option, in words."""
    values = OPTIONS[option]
    if isinstance(values, range):
        return f"{values[0]} to {values[-1]}"
    return ", ".join(str(value).lower() for value in values)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The defaults are the `modern` preset."""

    shapes: str = "guideline"
    rotation: str = "srs+"
    randomizer: str = "bag"
    previews: int = 5
    hold: bool = True
    ghost: bool = True
    hard_drop: bool = True
    gravity: str = "versus"
    locking: str = "delay"
    lock_frames: int = 30
    lock_resets: int = 15
    clearing: str = "instant"
    spins: str = "t_spin"
    scoring: str = "guideline"
    attack: str = "guideline"
    garbage_delay: int = 20
    garbage_cap: int = 8
    margin_seconds: int = 180
    losing: str = "block_out"
    dig_rows: int = 0
    dig_more: int = 0
    goal_lines: int = 0
    goal_seconds: int = 0
    brawl_seconds: int = 0
    spawn: str = "low"
    clutch: bool = False
    opener_pieces: int = 0
    garbage_messiness: int = 0

    def __post_init__(self) -> None:
        for option, values in OPTIONS.items():
            value = getattr(self, option)
            if type(value) is not type(values[0]) or value not in values:
                raise RulesError(f"{option} cannot be {value!r:.40}; use {allowed(option)}")
        if self.shapes != "guideline" and (self.rotation, self.spins) != ("one_way", "none"):
            raise RulesError(f"{self.shapes} shapes need rotation=one_way and spins=none")

    def to_data(self) -> dict[str, Value]:
        """The options that differ from the defaults."""
        return self.differences(PRESETS["modern"])

    @staticmethod
    def from_data(data: Mapping[str, Value]) -> "Rules":
        return PRESETS["modern"].changed(data)

    def changed(self, options: Mapping[str, Value]) -> "Rules":
        for option in options:
            if option not in OPTIONS:
                raise RulesError(f"unknown rules option {option!r:.40}; use {', '.join(OPTIONS)}")
        return replace(self, **options)  # type: ignore[arg-type]  # __post_init__ checks them

    @staticmethod
    def parse(text: str) -> "Rules":
        """Read `PRESET[,OPTION=VALUE...]`, as in `retro,hard_drop=true`."""
        parts = [part.strip() for part in text.lower().split(",") if part.strip()]
        preset = parts.pop(0) if parts and "=" not in parts[0] else "modern"
        if preset not in PRESETS:
            raise RulesError(f"unknown preset {preset!r:.40}; use {', '.join(PRESETS)}")
        pairs = (part.partition("=") for part in parts)
        return PRESETS[preset].changed(
            {name.strip().replace("-", "_"): _value(word.strip()) for name, _, word in pairs}
        )

    @property
    def solo_only(self) -> bool:
        """Whether these rules end a game by a goal, or never."""
        goals = (self.dig_rows, self.dig_more, self.goal_lines, self.goal_seconds)
        return any(goals) or self.losing == "never"

    def differences(self, base: "Rules") -> dict[str, Value]:
        return {o: getattr(self, o) for o in OPTIONS if getattr(self, o) != getattr(base, o)}

    @property
    def preset(self) -> str:
        """The name of the preset these rules are nearest to."""
        alike = (n for n, p in PRESETS.items() if bool(p.brawl_seconds) == bool(self.brawl_seconds))
        return min(
            alike, key=lambda name: len(self.differences(PRESETS[name]).keys() - FINE_POINTS)
        )

    def __str__(self) -> str:
        """The form that `parse` reads."""
        changes = self.differences(PRESETS[self.preset])
        return ",".join([self.preset, *(f"{o}={value}".lower() for o, value in changes.items())])


def _value(word: str) -> Value:
    if word.isdecimal() and len(word) < 10:
        return int(word)
    return {"true": True, "on": True, "false": False, "off": False}.get(word, word)


_RETRO = Rules(
    shapes="retro",
    rotation="one_way",
    randomizer="uniform",
    previews=0,
    hold=False,
    ghost=False,
    hard_drop=False,
    gravity="retro",
    locking="fall",
    clearing="row_by_row",
    spins="none",
    scoring="lines",
    attack="lines",
    margin_seconds=0,
)
PRESETS: Mapping[str, Rules] = {
    "modern": Rules(),
    "league": Rules(
        attack="surge",
        spins="all_mini",
        gravity="league",
        spawn="high",
        clutch=True,
        opener_pieces=14,
    ),
    "retro": _RETRO,
    "classic": replace(
        _RETRO,
        shapes="classic",
        previews=1,
        gravity="classic",
        locking="touch",
        clearing="pause",
        losing="centre",
    ),
    "brawl": Rules(gravity="steady", brawl_seconds=120),
}

ATTACK_PERCENTS = range(10, 401)
STARTING_GARBAGE = range(13)


@dataclass(frozen=True)
class Handicap:
    """What differs between the players of one round."""

    attack_percent: int = 100
    garbage_rows: int = 0

    def __post_init__(self) -> None:
        if self.attack_percent not in ATTACK_PERCENTS or self.garbage_rows not in STARTING_GARBAGE:
            raise RulesError("a handicap is 10 to 400% attack and 0 to 12 rows of garbage")


NO_HANDICAP = Handicap()

"""Rules and a room's options, as players say them."""

from collections.abc import Mapping

from msgspec.structs import asdict

from twinwell_engine import PRESETS, Rules

from .counting import counted
from .messages import RoomOptions

# Any other reads as its name and its value, or as "no" and its name.
_PHRASES = {
    "shapes": "{} pieces",
    "rotation": "{} turns",
    "randomizer": "{} randomizer",
    "gravity": "{} gravity",
    "spins": "{} spins",
    "scoring": "{} scoring",
    "attack": "{} attacks",
    "lock_frames": "locks in {:frame}",
    "lock_resets": "{:lock reset}",
    "previews": "{:preview}",
    "garbage_delay": "garbage waits {:frame}",
    "garbage_cap": "garbage capped at {:row}",
    "garbage_messiness": "garbage {}% messy",
    "spawn": "{} spawn",
    "opener_pieces": "double cancelling for {:piece}",
    "margin_seconds": "attacks grow after {:second}",
    "brawl_seconds": "lasts {:second}",
    "dig_rows": "{:row} to dig",
    "dig_more": "{} more to come",
    "goal_lines": "{:line}",
    "goal_seconds": "{:second}",
    "seats": "{:seat}",
    "rounds": "{:round}",
    "seeding": "{} seeding",
    "call_seconds": "{:second} to ready",
    "tournament": "{}",
    "winner_stays": "winner stays on",
    "pause": "waiting for dropped links",
    "win_by": "win by {}",
}
_WHEN_OFF = {
    "margin_seconds": "attacks never grow",
    "opener_pieces": "no double cancelling",
    "garbage_messiness": "clean garbage",
    "first_to": "no match",
    "winner_stays": "everyone plays",
    "pause": "no waiting for dropped links",
    "unlisted": "listed",
    "spins": "no spins",
}


class _Value(str):
    """`{:noun}` counts it."""

    def __format__(self, noun: str) -> str:
        return counted(int(self), noun) if noun else self.replace("_", "-")


def _phrase(option: str, value: object) -> str:
    name = option.replace("_", " ")
    if value in (0, "", "none"):
        return _WHEN_OFF.get(option, f"no {name}")
    return _PHRASES.get(option, name if value is True else f"{name} {{}}").format(_Value(value))


def changed_rules(changes: Mapping[str, object]) -> str:
    return ", ".join(_phrase(option, value) for option, value in changes.items())


def rules_in_words(rules: Rules) -> str:
    """As in "modern, no hold, 2 previews"."""
    changes = changed_rules(rules.differences(PRESETS[rules.preset]))
    return f"{rules.preset}, {changes}" if changes else rules.preset


def changes_in_words(old: RoomOptions, new: RoomOptions) -> str:
    others = {
        option: value
        for option, value in asdict(new).items()
        if option != "rules" and value != getattr(old, option)
    }
    rules = rules_in_words(Rules.from_data(new.rules)) if new.rules != old.rules else ""
    return ", ".join(filter(None, (rules, changed_rules(others))))

"""Settings as the player is told of them."""

from .settings import IN_FRAMES, Value, time_text

LABELS = {
    "das_ms": "DAS",
    "arr_ms": "ARR",
    "das_cut_ms": "DCD",
    "soft_drop_factor": "SDF",
    "initial_turn": "IRS",
    "initial_hold": "IHS",
    "direction_resets_das": "Cancel DAS",
    "soft_drop_first": "Soft drop first",
    "drop_guard": "Drop guard",
    "key_poll": "Key poll",
    "win32_input": "win32-input-mode",
    "theme": "Theme",
    "colors": "Colours",
    "characters": "Characters",
    "ghost": "Ghost",
    "effects": "Effects",
    "large_wells": "Large wells",
    "hide_secrets": "Hide secrets",
    "volume": "Volume",
    "keep_megabytes": "Replays, MB",
    "rules": "Usual rules",
    "preset": "Key preset",
}


def value_text(name: str, value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if name in IN_FRAMES:
        return time_text(float(value))
    if name == "soft_drop_factor":
        return f"{value}x" if value else "instant"
    return str(value)

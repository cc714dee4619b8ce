"""What a player is offered only once, such as the tutorial."""

from pathlib import Path


def claim_offer(path: Path) -> bool:
    """True the first time only. False if it cannot be noted, or every start would offer it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except OSError:
        return False
    return True

"""What a player is offered only once, such as the tutorial."""

from pathlib import Path


def claim_offer(path: Path) -> bool:
    """True once. Where that cannot be noted it is never true, rather than always."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except OSError:
        return False
    return True

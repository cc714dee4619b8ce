"""What a player is offered only once, such as the question of a first start."""

import os
from pathlib import Path

from . import Profile


def is_first_start(profile: Profile) -> bool:
    """Nobody has played with this profile, or been asked."""
    signs = (
        profile.tutorial_offered,
        profile.recent,
        profile.results,
        profile.bests,
        profile.replays,
    )
    return not any(map(os.path.exists, signs))


def claim_offer(path: Path) -> bool:
    """True the first time only. False if it cannot be noted, or every start would offer it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except OSError:
        return False
    return True

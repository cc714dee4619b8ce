"""Random rules and play, for property tests."""

from random import Random

from hypothesis import strategies as st

from twinwell_engine import PRESETS, Action, Garbage, Skip
from twinwell_engine.rules import OPTIONS

_TIED_TOGETHER = ("shapes", "rotation", "spins")

any_rules = st.builds(
    lambda rules, changes: rules.changed(changes),
    st.sampled_from(list(PRESETS.values())),
    st.fixed_dictionaries(
        {},
        optional={o: st.sampled_from(OPTIONS[o]) for o in OPTIONS if o not in _TIED_TOGETHER},
    ),
)


def mashing(seed, count=150):
    """Frames and inputs, as from someone who leans on the keyboard over a bad link."""
    chance, frame, arrivals = Random(seed), 0, 0
    for _ in range(count):
        frame += chance.choice([0, 0, 1, 2, 7, 45])
        if (luck := chance.random()) < 0.03:
            arrivals += 1
            yield frame, Garbage(arrivals, 1, chance.randint(1, 4), chance.randrange(10))
        elif luck < 0.05:
            yield frame, (skip := Skip(chance.choice([1, 30, 4000])))
            frame += skip.frames
        else:
            yield frame, chance.choice(list(Action))

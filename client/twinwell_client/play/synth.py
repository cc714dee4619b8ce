"""The sound effects, computed rather than recorded."""

import math
from array import array
from typing import NamedTuple

RATE = 22050
LOUDEST = 9000  # leaves room for three at once
_ATTACK_SAMPLES = 60  # a sudden start would click


class Note(NamedTuple):
    hertz: float
    seconds: float
    slides_to: float = 1.0  # a multiple of `hertz`
    loudness: float = 1.0


_TUNES = {
    "turn": [Note(880, 0.03, 1.2, 0.4)],
    "lock": [Note(170, 0.07, 0.5)],
    "clear": [Note(523, 0.05), Note(659, 0.05), Note(784, 0.11)],
    "attack": [Note(523, 0.04), Note(784, 0.04), Note(1047, 0.16, 1.5)],
    "garbage": [Note(110, 0.16, 0.6)],
    "danger": [Note(440, 0.09), Note(330, 0.09), Note(440, 0.09), Note(330, 0.12)],
    "start": [Note(660, 0.12), Note(880, 0.2)],
    "over": [Note(392, 0.14), Note(311, 0.14), Note(262, 0.35, 0.8)],
}
# The semitones by which some of them rise, step by step.
_STEPS = {
    "clear": (2, 4, 5, 7, 9, 12),
    "attack": (2, 4, 5, 7, 9, 12),
    "lock": (4, 8, 12),
    "danger": (3, 6),
}
EFFECTS = _TUNES | {
    f"{effect}+{step}": [n._replace(hertz=n.hertz * 2 ** (semitones / 12)) for n in _TUNES[effect]]
    for effect, scale in _STEPS.items()
    for step, semitones in enumerate(scale, 1)
}


def raised(effect: str, steps: int) -> str:
    """The name of the same effect, higher by so many steps or as many as it has."""
    return f"{effect}+{min(steps, len(_STEPS[effect]))}" if steps > 0 else effect


def samples(effect: str) -> "array[int]":
    """Signed 16-bit mono: a sine with a little third harmonic, dying away."""
    sound = array("h")
    for note in EFFECTS[effect]:
        count, phase = int(note.seconds * RATE), 0.0
        for index in range(count):
            progress = index / count
            phase += math.tau * note.hertz * note.slides_to**progress / RATE
            envelope = min(1, index / _ATTACK_SAMPLES) * (1 - progress) ** 1.5 * note.loudness
            sound.append(round(LOUDEST * envelope * (math.sin(phase) + math.sin(3 * phase) / 4)))
    return sound

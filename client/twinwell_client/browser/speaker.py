"""Playing effects through Web Audio."""

from functools import partial

from ..play.sound import Speaker
from ..play.synth import EFFECTS, RATE, samples
from ..runtime import Runtime
from .host import Host

_FIRST_SECONDS = 0.5  # the first screen comes before any sound is made
_BETWEEN_SECONDS = 0.05


class TabSpeaker(Speaker):
    works = True

    def __init__(self, host: Host, runtime: Runtime) -> None:
        self._host, self._volume = host, 0
        for number, effect in enumerate(EFFECTS):
            due = runtime.now() + _FIRST_SECONDS + number * _BETWEEN_SECONDS
            runtime.call_at(due, partial(self._make, effect))

    def set_volume(self, volume: int) -> None:
        self._volume = volume

    def play(self, effect: str) -> None:
        if self._volume:
            self._host.play_sound(effect, self._volume / 100)

    def _make(self, effect: str) -> None:
        self._host.add_sound(effect, samples(effect).tobytes(), RATE)

"""Playing effects through Web Audio, whose oscillators spare a phone the work of the samples."""

import msgspec

from ..play.sound import Speaker
from ..play.synth import EFFECTS, LOUDEST
from .host import Host


class TabSpeaker(Speaker):
    works = True

    def __init__(self, host: Host) -> None:
        self._host, self._volume = host, 0

    def set_volume(self, volume: int) -> None:
        self._volume = volume

    def play(self, effect: str) -> None:
        if self._volume:
            notes = msgspec.json.encode(EFFECTS[effect]).decode()
            self._host.play_sound(notes, LOUDEST / 2**15 * self._volume / 100)

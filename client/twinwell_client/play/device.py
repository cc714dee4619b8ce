"""Playing effects through miniaudio, if it is installed and finds a device."""

import importlib.util
import os
import queue
import threading
from array import array
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .sound import Speaker
from .synth import EFFECTS, RATE, samples

_START_SECONDS = 0.2
_BUFFER_MS = 20
_IDLE_SECONDS = 5  # then the device is stopped, so that a lobby costs no CPU
_MOST_VOICES = 3


class Mixer:
    def __init__(self) -> None:
        self.volume = 100
        self._starting: queue.SimpleQueue[array[int]] = queue.SimpleQueue()
        self._voices: list[array[int]] = []

    def add(self, sound: "array[int]") -> None:
        self._starting.put(sound)

    def take(self, count: int) -> "array[int]":
        while not self._starting.empty():
            self._voices = [*self._voices, self._starting.get()][-_MOST_VOICES:]
        mixed = array("h", bytes(2 * count))
        for voice in self._voices:
            for index, sample in enumerate(voice[:count]):
                mixed[index] = max(-32768, min(32767, mixed[index] + sample * self.volume // 100))
        self._voices = [voice[count:] for voice in self._voices if len(voice) > count]
        return mixed

    def stream(self) -> "Generator[array[int], int, None]":
        count = yield array("h")
        while True:
            count = yield self.take(count)


class DeviceSpeaker(Speaker):
    """All that may block happens on a thread of its own, so a sound never delays a key."""

    def __init__(self) -> None:
        self.mixer = Mixer()
        self._wanted: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None

    def set_volume(self, volume: int) -> None:
        self.mixer.volume = volume
        if volume and not self._thread and importlib.util.find_spec("miniaudio"):
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def play(self, effect: str) -> None:
        if self.works and self.mixer.volume:
            self._wanted.put(effect)

    def close(self) -> None:
        if self._thread:
            self._wanted.put(None)
            self._thread.join(1)

    def _run(self) -> None:
        with suppress(queue.Empty):  # the first screen should not share its time with this
            self._wanted.get(timeout=_START_SECONDS)
            return
        try:
            import miniaudio
        except ImportError:
            return
        with suppress(miniaudio.MiniaudioError):
            with _stderr_silenced():
                device = miniaudio.PlaybackDevice(
                    nchannels=1, sample_rate=RATE, buffersize_msec=_BUFFER_MS
                )
            with device:
                if device.backend != "Null":  # what it falls back on when there is no device
                    self._serve(device)
        self.works = False

    def _serve(self, device: Any) -> None:
        sounds = {effect: samples(effect) for effect in EFFECTS}
        self.works = True
        while True:
            try:
                effect = self._wanted.get(timeout=_IDLE_SECONDS if device.running else None)
            except queue.Empty:
                device.stop()
                continue
            if effect is None:
                return
            self.mixer.add(sounds[effect])
            if not device.running:
                stream = self.mixer.stream()
                next(stream)
                device.start(stream)


@contextmanager
def _stderr_silenced() -> Iterator[None]:
    """Audio libraries complain straight to the terminal, over our screen."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)

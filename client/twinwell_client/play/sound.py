"""Which sounds a well makes."""

from collections.abc import Iterable, Iterator

from twinwell_engine import Emptied, Ended, Ending, Event, GarbageRose, Locked, Turned

from .synth import raised


class Speaker:
    """This one is silent."""

    works = False

    def set_volume(self, volume: int) -> None:
        pass

    def play(self, effect: str) -> None:
        pass


def effects_of(events: Iterable[Event], danger: int = 0) -> Iterator[str]:
    """Clears rise in pitch through a combo, and plain locks with `danger`."""
    for event in events:
        match event:
            case Turned():
                yield "turn"
            case Locked(rows=()):
                yield raised("lock", danger)
            case Locked():
                yield raised("attack" if event.attack else "clear", event.chain.combo)
            case GarbageRose():
                yield "garbage"
            case Emptied():
                yield "over"
            case Ended():
                yield "clear" if event.how is Ending.FINISHED else "over"

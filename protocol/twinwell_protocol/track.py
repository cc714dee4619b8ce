"""A stream together with the well it produces."""

import copy
from collections.abc import Callable

from twinwell_engine import (
    Action,
    Emptied,
    Event,
    Garbage,
    GarbageRose,
    IllegalInputError,
    Input,
    Locked,
    Skip,
    Stats,
    Well,
)

from .limits import MAX_SOLO_FRAMES
from .stream import decode_entry, encode_entry

MAX_GARBAGE_LINES = 10_000


class Track:
    """The player who owns the stream calls `write`; everyone else, `extend` and `play_to`."""

    def __init__(self, well: Well) -> None:
        self.well = well
        self.data = bytearray()
        self.through = 0  # no entry that is still to come has an earlier frame
        self.stats = Stats()
        self.attacks: list[tuple[int, int]] = []  # frame and lines
        self.longest_combo = 0
        self.last_attacker: int | None = None  # whose garbage last entered the well
        self.emptied_by: list[int | None] = []  # in a brawl: the `last_attacker` at each top-out
        self.last_entry_frame = 0  # of those that have been run; the next entry's counts from it
        self._position = 0

    def copy(self) -> "Track":
        twin = copy.copy(self)
        twin.well, twin.stats = self.well.copy(), copy.copy(self.stats)
        twin.data, twin.attacks = self.data[:], self.attacks[:]
        twin.emptied_by = self.emptied_by[:]
        return twin

    @property
    def played_out(self) -> bool:
        """Whether every byte received has been run."""
        return self._position == len(self.data)

    @property
    def has_placed_a_piece(self) -> bool:
        """Gravity also locks pieces, so the player must have made a move too."""
        position = 0
        while self.stats.pieces and (entry := decode_entry(self.data, position)):
            _, given, position = entry
            if isinstance(given, Action):
                return True
        return False

    def write(self, frame: int, given: Input | None = None) -> list[Event]:
        """Advance the well and record the input, unless the well ends first."""
        events = self.well.advance(frame)
        if given is not None and not self.well.ended:
            events += self.well.advance(frame, given)
            self.data += encode_entry(frame - self.last_entry_frame, given)
            self._position, self.last_entry_frame = len(self.data), frame
        self.through = self.well.frame
        return self._fold(events)

    def extend(self, offset: int, data: bytes, through: int) -> None:
        """Take in a piece of the stream. Bytes that are already here are passed over."""
        if offset > len(self.data):
            raise IllegalInputError("a piece of the stream is missing")
        self.data += data[len(self.data) - offset :]
        self.through = max(self.through, through)

    def play_to(self, frame: int, check: Callable[[int, Input], None] | None = None) -> list[Event]:
        """Run the stream up to `frame`, or as far as it is known. `check` sees each entry first."""
        well, events = self.well, []
        while entry := decode_entry(self.data, self._position):
            gap, given, position = entry
            at = self.last_entry_frame + gap
            if at > frame:
                break
            _check_bounds(at, given)
            if check:
                check(at, given)
            events += well.advance(at, given)
            self._position, self.last_entry_frame = position, at
        if well.frame < min(frame, self.through):
            events += well.advance(min(frame, self.through))
        return self._fold(events)

    def next_change(self) -> int | None:
        """The next frame at which `play_to` may change the well; None if it is not known yet."""
        if self.well.ended:
            return None
        entry = decode_entry(self.data, self._position)
        frame = self.well.next_change_to_see()
        if entry:
            return min(frame, self.last_entry_frame + entry[0])
        return frame if frame <= self.through else None

    def forget_future(self) -> None:
        """Drop what has not been run, so that `write` can carry on from here."""
        del self.data[self._position :]
        self.through = self.well.frame

    def _fold(self, events: list[Event]) -> list[Event]:
        if events:
            self.stats.add(events, self.well.rules.scoring)
            for event in events:
                if isinstance(event, Locked):
                    self.longest_combo = max(self.longest_combo, event.chain.combo)
                    if event.attack:
                        self.attacks.append((event.frame, event.attack))
                elif isinstance(event, GarbageRose):
                    self.last_attacker = event.sender
                elif isinstance(event, Emptied):
                    self.emptied_by.append(self.last_attacker)
                    self.last_attacker = None
        return events


def _check_bounds(frame: int, given: Input) -> None:
    if isinstance(given, Skip) and frame + given.frames > MAX_SOLO_FRAMES:
        raise IllegalInputError("a skip past the end of any round")
    if isinstance(given, Garbage) and given.lines > MAX_GARBAGE_LINES:
        raise IllegalInputError("more garbage than any attack sends")

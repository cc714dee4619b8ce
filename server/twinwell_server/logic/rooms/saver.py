"""Keeping a room on the disk, with at most one write of it waiting."""

from collections.abc import Callable

from twinwell_protocol import messages as m

from ...limits import ROOM_HEARTBEAT_SECONDS
from ..ports import Archive
from ..stored import StoredRoom


class Saver:
    def __init__(self, archive: Archive, snapshot: Callable[[], StoredRoom]) -> None:
        self._archive, self._snapshot = archive, snapshot
        self._kept: StoredRoom | None = None
        self._writing = self._changed_since = self._stopped = False
        self._heartbeat_due: float | None = None

    def save(self) -> None:
        if self._writing:
            self._changed_since = True
        elif not self._stopped and (room := self._snapshot()) != self._kept:
            self._kept, self._writing = room, True
            self._archive.keep_room(room, self._written)

    def take_snapshot(self) -> StoredRoom:
        """For a write that is made together with a round's."""
        self._kept = None
        return self._snapshot()

    def tick(self, now: float) -> None:
        """The date of the last write is how the next run knows that the room was in use."""
        if self._heartbeat_due is None or now >= self._heartbeat_due:
            if self._heartbeat_due is not None:
                self._kept = None
                self.save()
            self._heartbeat_due = now + ROOM_HEARTBEAT_SECONDS

    def stop(self) -> None:
        self._stopped = True

    def _written(self, answer: m.Message) -> None:
        again, self._writing, self._changed_since = self._changed_since, False, False
        if isinstance(answer, m.Refused):
            self._kept = None
        if again:
            self.save()

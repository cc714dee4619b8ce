"""Keeping a room on the disk, with at most one write of it waiting."""

from collections.abc import Callable

from ...limits import NEWS_HOLD_SECONDS, ROOM_HEARTBEAT_SECONDS
from ..ports import Archive
from ..stored import StoredRoom


class Saver:
    """`say` tells the room's people when a write is late, and when it has been made after all."""

    def __init__(
        self, archive: Archive, snapshot: Callable[[], StoredRoom], say: Callable[[str], None]
    ) -> None:
        self.kept: StoredRoom | None = None  # the last that was given to the disk
        self._archive, self._snapshot, self._say = archive, snapshot, say
        self._trouble = ""
        self._writing = self._changed_since = self._stopped = self._overwrite = False
        self._heartbeat_due: float | None = None
        self._hold_until: float | None = None
        self._hold_is_covered = False  # whether the write under way has the change that is held
        self._held: list[Callable[[], object]] = []

    @property
    def holds_news(self) -> bool:
        return self._hold_until is not None

    @property
    def warning(self) -> str:
        return self._trouble and f"This room is not saved yet: {self._trouble}"

    def hold_news(self, now: float) -> None:
        """Hold news until the next `save` is written: a crash could take back a lock or a ban."""
        if self._trouble:
            self._say(self.warning)
        else:
            self._hold_until = self._hold_until or now + NEWS_HOLD_SECONDS
            self._hold_is_covered = False

    def then(self, tell: Callable[[], object]) -> None:
        """Call `tell` as soon as no news is held."""
        if self.holds_news:
            self._held.append(tell)
        else:
            tell()

    def save(self) -> None:
        if self._writing:
            self._changed_since = True
        elif not self._stopped and ((room := self._snapshot()) != self.kept or self._overwrite):
            self.kept, self._writing, self._overwrite = room, True, False
            self._hold_is_covered = True
            self._archive.keep_room(room, self._written)
        else:
            self._release()

    def take_snapshot(self) -> StoredRoom:
        """For a round to be saved with. The next `save` then writes even if nothing changed."""
        self._overwrite = True
        return self._snapshot()

    def tick(self, now: float) -> None:
        """The date of the last write is how the next run knows that the room was in use."""
        if self._hold_until is not None and now >= self._hold_until:
            self._written("the server's disk is slow")
        if self._heartbeat_due is None:
            self._heartbeat_due = now + ROOM_HEARTBEAT_SECONDS
        elif now >= self._heartbeat_due:
            self._heartbeat_due, self._overwrite = now + ROOM_HEARTBEAT_SECONDS, True
            self.save()

    def stop(self) -> None:
        self._stopped = True
        self._held.clear()

    def _written(self, trouble: str) -> None:
        if trouble:
            self._trouble = trouble
            self._say(self.warning)
            self._release()
            return
        again, self._writing, self._changed_since = self._changed_since, False, False
        if self._hold_is_covered:
            self._release()
        if again:
            self.save()
        if self._trouble and not self._writing:
            self._trouble = ""
            self._say("This room is saved again")

    def _release(self) -> None:
        held, self._held, self._hold_until = self._held, [], None
        for tell in held:
            tell()

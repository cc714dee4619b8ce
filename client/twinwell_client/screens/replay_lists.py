"""Choosing a replay: one of this machine's, or one of the server's."""

from functools import partial
from pathlib import Path

from twinwell_protocol import messages as m
from twinwell_protocol.replay import decode_replay

from ..drawing.words import clock, listed, when
from ..errors import ClientError
from ..net.session import Session
from ..replays import library
from .menu import Item, Menu
from .screen import NEVER
from .shell import Shell
from .viewer import Loading

_PAGE = 100


def _describe(path: Path) -> tuple[str, str]:
    try:
        replay = library.read(path)
    except ClientError:
        return path.name, "cannot be read"
    ranked = sorted(
        zip(replay.placings, replay.header.players, strict=True), key=lambda p: p[0].place
    )
    who = listed([player.name for _, player in ranked]) if len(ranked) > 1 else replay.mode
    return when(replay.played_at), f"{clock(replay.frames):>5}  {who}"


class OwnReplays(Menu):
    title = "Replays"
    about = "Every game that you have played on this machine, newest first, the winner named first."
    label_width = 17

    def __init__(self, shell: Shell, paths: list[Path] | None = None) -> None:
        super().__init__(shell)
        paths = library.newest_first() if paths is None else paths
        self._items = [
            Item(*_describe(path), str(path), partial(self._watch, path)) for path in paths[:_PAGE]
        ]
        if older := paths[_PAGE:]:
            self._items.append(Item("Older…", enter=lambda: shell.push(OwnReplays(shell, older))))

    def items(self) -> list[Item]:
        return self._items or [
            Item("No replays yet: every game you finish is kept.", enter=self.back)
        ]

    def _watch(self, path: Path) -> None:
        self.shell.push(Loading(self.shell, partial(library.read, path)))


class ServerReplays(Menu):
    title = "Replays on this server"
    about = "Every round played here, newest first, the winner named first."
    label_width = 17

    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__(shell)
        self._session, self._records = session, session.records
        self._unasked: int | None = None  # a page, to be asked for once there is a link
        self._ask(0)

    def items(self) -> list[Item]:
        if (page := self._records.page) is None:
            return [Item("Asking the server…")]
        items = [
            Item(
                when(past.played_at),
                f"{clock(past.frames):>5}  {listed(past.names, past.players)}",
                past.rules if past.has_replay else "The server no longer keeps this replay.",
                partial(self._records.download, past.id),
            )
            for past in page.rounds
        ]
        if items and page.rounds[-1].id > 1:
            items.append(Item("Older…", enter=partial(self._ask, page.rounds[-1].id)))
        return items or [Item("No rounds have been played here yet.", enter=self.back)]

    def tick(self, now: float) -> float:
        if self._unasked is not None and self._session.online:
            self._session.send(m.AskReplays(self._unasked))
            self._unasked = None
        if (data := self._records.downloaded) is not None:
            self._records.downloaded = None
            self.shell.push(Loading(self.shell, lambda: decode_replay(data)))
        return NEVER

    def _ask(self, before: int) -> None:
        self._records.page, self._records.downloaded, self.chosen = None, None, 0
        self._unasked = before

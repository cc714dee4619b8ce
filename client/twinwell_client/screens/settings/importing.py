"""Choosing TETR.IO's export, and being told what came of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...cells.canvas import Row, cells, wrap
from ...cells.keys import Paste
from ...controls.control import Device
from ...drawing.page import paragraph
from ...errors import ClientError
from ...profile import export_file, importing, ttc
from ...profile.importing import Imported
from ...profile.settings import Settings
from ...ui.bindings import Binding, on
from ...ui.context import Context
from ...ui.dialogs import Dialog, Prompt
from ...ui.intents import Act, AskForFile, Configure, Intents, Notify, WakeAt, Work
from ...ui.menu import Item, Menu
from ...ui.screen import Push
from ..saving import not_saved

_REPORT_WIDTH = 74
Read = Callable[[], tuple[str, bytes]]  # gives a file's name and contents, and may block


class ImportMenu(Menu):
    title = "Import from TETR.IO"
    about = "It takes your handling and keys, leaves your other settings alone, and can be undone."
    label_width = 22

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._download: Path | None = None
        self._before: Settings | None = None

    def uncovered(self) -> Intents:
        profile = self.context.profile
        return [
            Work(partial(export_file.newest_download, profile), self._note_download),
            Work(partial(importing.before_import, profile), self._note_before),
        ]

    def items(self) -> list[Item]:
        items = self.ways_to_import()
        if self._before:
            note = "Go back to the handling and keys that you had before it."
            items.append(Item("Undo the last import", "", note, partial(self._undo, self._before)))
        return items

    def ways_to_import(self) -> list[Item]:
        context, where = self.context, ttc.WHERE_TO_EXPORT
        if context.page_server:
            ask = partial(AskForFile, ttc.SUFFIX, ttc.MAX_BYTES + 1, self._take_data)
            drop = "" if context.device is Device.TOUCH else " You can also drop it on this page."
            return [Item("Choose the .ttc file…", "", where + drop, ask)]
        note = f"{where} You can also drag the file onto this window."
        items = [Item("Type the file's path…", "", note, self._ask_for_path)]
        if path := self._download:
            take = partial(self._take, lambda: (path.name, export_file.read(path)))
            items.insert(0, Item("Import from Downloads", path.name, where, take))
        return items

    def paste(self, paste: Paste) -> Intents:
        return import_pasted(self.context, paste, self.finish)

    def finish(self) -> Intents:
        """Called when the player keeps an import."""
        return self.back()

    def _note_download(self, path: Path | None) -> None:
        self._download = path

    def _note_before(self, settings: Settings | None) -> None:
        self._before = settings

    def _undo(self, before: Settings) -> Intents:
        self._before = None
        return _undo(self.context, before)

    def _ask_for_path(self) -> Intents:
        def accept(text: str) -> Intents:
            if not text.strip():
                raise ValueError("type the path, or drag the file onto this window")
            return self._take(partial(_read_typed, self.context, text))

        question = f"{ttc.WHERE_TO_EXPORT} Then drag that file here, or type its path."
        return Push(Prompt(self.context, "The .ttc file", question, accept, public=True))

    def _take_data(self, data: bytes) -> Intents:
        return self._take(lambda: ("That file", data))

    def _take(self, read: Read) -> Intents:
        return Push(ImportReport(self.context, read, self.finish))


def import_pasted(context: Context, paste: Paste, kept: Act = lambda: None) -> Intents:
    """A terminal pastes the path of a file that is dragged onto it."""
    if context.page_server or ttc.SUFFIX not in paste.text.lower():
        return None
    return Push(ImportReport(context, partial(_read_typed, context, paste.text), kept))


class ImportReport(Dialog):
    """Makes the import as it opens. `kept` is called if the player does not undo it."""

    title = "Import"

    def __init__(self, context: Context, read: Read, kept: Act = lambda: None) -> None:
        super().__init__(context)
        self._read, self._kept = read, kept
        self._before = context.settings
        self._report: list[tuple[str, str]] = []
        self._refusal = ""

    def opened(self) -> Intents:
        plain_only = self.context.plain_keys_only

        def job() -> Imported:
            return importing.imported(*self._read(), self._before, plain_only)

        return Work(job, self._apply, self._refuse)

    def bindings(self) -> list[Binding]:
        if not self._report:
            return [on("escape enter", "back", self.back)]
        keep = on("enter escape", "keep them", lambda: [self.back(), self._kept()])
        undo = on("u", "undo", lambda: [self.back(), _undo(self.context, self._before)])
        return [keep] if self.context.settings == self._before else [keep, undo]

    def rows(self, width: int) -> list[Row]:
        theme, width = self.theme, min(width, _REPORT_WIDTH)
        if self._refusal:
            return wrap(cells(self._refusal, theme.bad), width, break_words=True)
        rows: list[Row] = []
        for heading, text in self._report:
            rows += [
                [],
                *wrap(cells(f"{heading}: ", theme.accent) + cells(text, theme.text), width),
            ]
        return rows[1:] or paragraph("Reading the file…", theme.muted, width)

    def _apply(self, imported: Imported) -> Intents:
        self.title, self._report = "Imported from TETR.IO", imported.report
        keep = partial(importing.keep, self.context.profile, self._before, imported.settings)
        return [Configure(imported.settings), Work(keep, failed=not_saved)]

    def _refuse(self, error: ClientError) -> Intents:
        self.title, self._refusal = "Not imported", str(error)
        return WakeAt(self.context.now)


def _read_typed(context: Context, text: str) -> tuple[str, bytes]:
    path = export_file.typed_path(text, context.profile.home)
    return path.name, export_file.read(path)


def _undo(context: Context, before: Settings) -> Intents:
    settings = importing.undone(context.settings, before)
    keep = partial(importing.keep_undone, context.profile, context.settings, settings)
    return [
        Configure(settings),
        Notify("your handling and keys are as they were"),
        Work(keep, failed=not_saved),
    ]

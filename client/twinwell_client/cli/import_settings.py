"""`tetris-client --import-settings FILE`, and `--undo-import`."""

from twinwell_protocol.text import clean

from ..errors import ClientError
from ..profile import Profile, export_file, importing
from ..profile.settings import Settings


def import_settings(typed: str, profile: Profile, old: Settings) -> int:
    path = export_file.typed_path(typed, profile.home)
    new, report = importing.imported(str(path), export_file.read(path), old)
    importing.keep(profile, old, new)
    for heading, text in report:
        print(clean(f"{heading}: {text}"))
    if new == old:
        print("You had these settings already.")
    else:
        print(clean(f"Saved in {profile.config}. To go back, use --undo-import."))
    if new.rules != "league":
        print('For the rules of TETR.IO, use --rules league, or set "Usual rules" in Settings.')
    return 0


def undo_import(profile: Profile, old: Settings) -> int:
    if not (before := importing.before_import(profile)):
        raise ClientError(f"there is no import to undo in {profile.config}")
    importing.keep_undone(profile, old, importing.undone(old, before))
    print("Your handling and keys are as they were before the last import.")
    return 0

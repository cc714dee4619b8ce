"""The replays that this client keeps."""

import re
import time
from contextlib import suppress
from pathlib import Path

from twinwell_protocol.replay import (
    MAX_FILE_BYTES,
    SUFFIX,
    Replay,
    ReplayError,
    decode_replay,
    encode_replay,
)
from twinwell_system.files import write_whole

from ..errors import ClientError

# A replay that the player has renamed is never deleted.
_OUR_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d{6}_[a-z]+_\d+")


def newest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{SUFFIX}"), reverse=True)


def read(path: Path) -> Replay:
    try:
        with path.open("rb") as file:
            return decode_replay(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise ClientError(f"cannot read {path}: {error.strerror}") from error
    except ReplayError as error:
        raise ClientError(f"{path} {error}") from error


def file_name(replay: Replay) -> str:
    when = time.strftime("%Y-%m-%d_%H%M%S", time.localtime(replay.played_at))
    return f"{when}_{replay.mode}_{replay.header.seed}{SUFFIX}"


def keep(folder: Path, replay: Replay, cap_bytes: int) -> None:
    """Save it, and delete the oldest until all fit under the cap. A cap of 0 changes nothing."""
    if not cap_bytes:
        return
    try:
        write_whole(folder / file_name(replay), encode_replay(replay))
        total = 0
        for path in (path for path in newest_first(folder) if _OUR_NAME.fullmatch(path.stem)):
            with suppress(FileNotFoundError):  # another client is tidying too
                total += path.stat().st_size
                if total > cap_bytes:
                    path.unlink()
    except OSError as error:
        raise ClientError(f"could not keep the replay in {folder}: {error.strerror}") from error

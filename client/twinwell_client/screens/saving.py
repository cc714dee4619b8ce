"""Keeping a finished game's replay and result, and handing a replay to a browser."""

from functools import partial

from twinwell_engine import Rules
from twinwell_protocol.replay import Replay, encode_replay
from twinwell_protocol.rounds import winners

from ..errors import ClientError
from ..profile import library, results
from ..ui.context import Context
from ..ui.intents import Download, Intents, Notify, Work


def save_replay(context: Context, replay: Replay) -> Work:
    cap_bytes = context.settings.keep_megabytes * 2**20
    return Work(partial(library.keep, context.profile.replays, replay, cap_bytes), warn)


def save_result(context: Context, mode: str, result: results.Result) -> Work:
    job = partial(results.record, context.profile.results, mode, result)
    return Work(job, warn)


def save_round(context: Context, replay: Replay, seat: int) -> Intents:
    """Each preset has its own results, since their speeds and attacks cannot be compared."""
    own, preset = replay.placings[seat], Rules.from_data(replay.header.rules).preset
    mode = "versus" if preset == "modern" else f"versus {preset}"
    won = seat in winners(replay.header, replay.placings)
    result = results.Result(replay.played_at, own.frames, own.pieces, own.attack, own.score, won)
    return [
        save_replay(context, replay),
        save_result(context, mode, result) if own.pieces else None,
    ]


def download_replay(replay: Replay) -> Download:
    return Download(library.file_name(replay), encode_replay(replay))


def warn(warning: str) -> Notify | None:
    return Notify(warning) if warning else None


def not_saved(error: ClientError) -> Notify:
    return Notify(f"not saved: {error}")

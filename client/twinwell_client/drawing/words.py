"""Numbers and rules as people read them."""

import datetime
from collections.abc import Sequence

from twinwell_engine import FPS, Ending, Rules
from twinwell_protocol.counting import counted, listed
from twinwell_protocol.formats import traits_of
from twinwell_protocol.limits import LATEST_DATE
from twinwell_protocol.messages import MemberView, Role, RoomOptions, RoomView
from twinwell_protocol.replay import Replay
from twinwell_protocol.rounds import Player
from twinwell_protocol.words import rules_in_words

from ..solo.modes import MODES

_BARS = "▁▂▃▄▅▆▇█"


def clock(frames: int, decimals: int = 0) -> str:
    minutes, rest = divmod(frames, 60 * FPS)
    fraction = f".{rest % FPS * 10**decimals // FPS:0{decimals}}" if decimals else ""
    return f"{minutes}:{rest // FPS:02}{fraction}"


def round_clock(rules: Rules, frame: int) -> str:
    """A brawl counts down."""
    if not rules.brawl_seconds:
        return clock(frame)
    return f"{clock(max(0, rules.brawl_seconds - frame // FPS) * FPS)} to go"


def when(seconds: int, form: str = "%Y-%m-%d %H:%M", zone: datetime.tzinfo | None = None) -> str:
    return datetime.datetime.fromtimestamp(min(seconds, LATEST_DATE), zone).strftime(form)


def ordinal(number: int) -> str:
    teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def team_letter(team: int) -> str:
    return "ABCD"[team - 1] if team else ""


def team_name(team: int) -> str:
    return f"team {team_letter(team)}" if team else ""


def player_label(player: Player) -> str:
    return (
        f"{player.name} (bot)" if player.bot and not player.name.startswith("Bot ") else player.name
    )


def handicap(attack_percent: int, garbage_rows: int) -> str:
    strength = f"{attack_percent}%" if attack_percent != 100 else ""
    return f"{strength} +{counted(garbage_rows, 'row')}".strip() if garbage_rows else strength


def match_length(first_to: int, win_by: int) -> str:
    return f"first to {first_to}" + (f", win by {win_by}" if win_by > 1 else "")


def won_lost(figures: tuple[int, int]) -> str:
    return f"{figures[0]}-{figures[1]}"


def room_summary(options: RoomOptions) -> str:
    for_points = traits_of(options.tournament).for_points
    has_length = options.first_to > 0 or (bool(options.tournament) and options.win_by > 1)
    parts = (
        rules_in_words(Rules.from_data(options.rules)),
        options.tournament or None,
        for_points and counted(options.rounds, "round"),
        has_length and not for_points and match_length(max(1, options.first_to), options.win_by),
        options.teams and "teams",
        options.winner_stays and "winner stays on",
        options.auto_handicap and "auto handicap",
        options.unlisted and "unlisted",
    )
    return " · ".join(part for part in parts if isinstance(part, str))


def held_for(contenders: Sequence[MemberView], my_id: int, how_to_ready: str) -> str:
    """Empty unless it is held."""
    awaited = [each for each in contenders if not each.ready]
    if any(each.id == my_id for each in awaited):
        return f"The match is held for you. {how_to_ready} to go on."
    names = [f"{each.name} (no link)" if each.away else each.name for each in awaited]
    return f"The match is held for {listed(names)}." if names else ""


def what_next(room: RoomView, my_id: int, how_to_ready: str) -> str:
    """What stands between this player and the next round."""
    me = next((member for member in room.members if member.id == my_id), None)
    seated = [member for member in room.members if member.role == Role.SEATED and not member.away]
    if me and me.role != Role.SEATED:
        return (
            "You are watching." if me.role == Role.WATCHING else "You are in the queue for a seat."
        )
    if contenders := [x for x in (*room.members, *room.absent) if x.id in room.contenders]:
        return held_for(contenders, my_id, how_to_ready) or "The match is about to go on."
    if len(seated) < 2:
        return "Waiting for a second player."
    if room.options.teams and len({member.team for member in seated}) < 2:
        return "Everyone is on one team. Someone must change."
    if me and not me.ready:
        return f"{how_to_ready} when you are ready."
    waiting = [member.name for member in seated if not member.ready]
    return f"Waiting for {listed(waiting)}." if waiting else "Starting…"


def bars(values: Sequence[int], low: int, high: int) -> str:
    """A chart one row high."""
    top = len(_BARS) - 1
    steps = (-((low - value) * top // max(1, high - low)) for value in values)
    return "".join(_BARS[max(0, min(step, top))] for step in steps)


def head_to_head(won: int, lost: int) -> str:
    standing = "you lead" if won > lost else "you trail" if won < lost else "level at"
    return f"{standing} {won}-{lost}" if won or lost else ""


def mode_label(replay: Replay) -> str:
    rules, ending = Rules.from_data(replay.header.rules), replay.placings[0].ending
    has_goal = rules.goal_lines or rules.goal_seconds or rules.dig_rows
    return f"{replay.mode} (unfinished)" if has_goal and ending != Ending.FINISHED else replay.mode


def duration(replay: Replay) -> str:
    """To a hundredth of a second in a timed mode, as at the end of the game."""
    timed = replay.mode in MODES and MODES[replay.mode].ranked_by == "time"
    return clock(replay.frames, 2 if timed else 0)


def achievement(value: int, ranked_by: str) -> str:
    return clock(value, 2) if ranked_by == "time" else counted(value, "point", ",")

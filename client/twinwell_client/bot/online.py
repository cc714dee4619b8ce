"""A bot on a server: when it readies up, plays, reports and leaves."""

import asyncio
import json
import sys
from time import perf_counter as now

from twinwell_engine import FPS, Rules, Well
from twinwell_protocol import messages as m
from twinwell_protocol.counting import counted
from twinwell_protocol.limits import DEFAULT_ROOM

from ..errors import ClientError
from ..net.events import JoinRefused
from ..net.round import LiveRound
from ..net.session import Session
from .options import Options
from .pilot import Pilot
from .thinker import Thinker
from .view import View

_IN_WORDS = (
    "round {round}: place {place} of {players}; {pieces}, {lines},"
    " {attack} attack and {received} garbage in {seconds:.0f} s"
)


def session_for(options: Options) -> Session:
    rules = options.rules.to_data() if options.rules else {}
    first_to, win_by = options.first_to or 0, options.win_by or 1
    room = m.RoomOptions(rules, first_to=first_to, teams=bool(options.team), win_by=win_by)
    join = m.Join(
        options.address.room or DEFAULT_ROOM,
        options.room_password,
        team=options.team,
        options=room.with_format(options.format or ""),
    )
    session = Session(options.name, join=join, password=options.password, bot=True)
    session.token = options.token
    return session


class OnlineBot:
    def __init__(self, session: Session, options: Options, thinker: Thinker) -> None:
        self._session = session
        self._options = options
        self._thinker = thinker
        self._seen: m.RoomView | None = None
        self._had_company = False
        self._reported: LiveRound | None = None
        self._hurried: LiveRound | None = None
        self._rounds_played = 0
        self.changed = asyncio.Event()  # set it whenever the session may have changed

    async def play(self) -> None:
        """Returns when it is time to go. Raises ClientError if the bot cannot stay."""
        session = self._session
        while True:
            self.changed.clear()
            live = session.round
            if live and live.playing:
                await self._play_round(live)
            if live and live is not self._reported:
                self._report(live)
            if self._rounds_played == self._options.rounds or self._was_removed():
                return
            if live and live is not self._hurried and live.result and live.seat is not None:
                self._hurried = live
                if live.result.match and not live.result.match_over:
                    session.send(m.SetReady(True))  # it has no need to read the score
            if session.room and session.room is not self._seen:
                self._ready_if_due(session.room)
            await self.changed.wait()

    async def _play_round(self, live: LiveRound) -> None:
        """Returns once we are out of the round and the last thought is finished."""
        pilot = Pilot(self._options.pps)
        thinking = False

        async def think(well: Well, view: View) -> None:
            nonlocal thinking
            choices = await self._thinker.think(view)
            live.advance(now())
            pilot.answer(well, view, choices)
            thinking = False

        async with asyncio.TaskGroup() as thoughts:
            while self._session.round is live and live.own and live.playing:
                # One reading of the clock, so that the well stands still while the pilot looks.
                moment = now()
                live.advance(moment)
                well = live.own.track.well
                if not live.standing_still(moment):
                    if not thinking and (view := pilot.question(well)):
                        thinking = True
                        thoughts.create_task(think(well, view))
                    for action in pilot.actions(well):
                        live.act(action, moment)
                until_next_frame = live.time_of(live.frame(moment) + 1) - now()
                await asyncio.sleep(min(max(until_next_frame, 0.001), 1 / FPS))
        await self._thinker.rest()

    def _was_removed(self) -> bool:
        while self._session.events:
            event = self._session.events.popleft()
            if isinstance(event, JoinRefused):
                code, reason = event.refusal.code, event.refusal.reason
                advice = "; give it with --room-password" if "password" in code else ""
                raise ClientError(reason + advice)
            if isinstance(event, m.Removed):
                if not self._options.exit_with_stdin:
                    raise ClientError(event.reason)
                return True
        return False

    def _ready_if_due(self, room: m.RoomView) -> None:
        rules = Rules.from_data(room.options.rules)
        if self._seen is None:
            self._warn_of_ignored_flags(room.options, rules)
        self._seen = room
        self._thinker.check_rules(rules)
        players = sum(member.role != m.Role.WATCHING for member in room.members)
        # It stays true, or a bot would never ready again once a player had left.
        self._had_company |= players >= self._options.wait_for
        me = self._session.me
        # In a tournament, `playing` is false whenever our own match is up.
        if self._had_company and me and not me.ready and not room.playing:
            self._session.send(m.SetReady(True))

    def _warn_of_ignored_flags(self, found: m.RoomOptions, rules: Rules) -> None:
        asked = self._options
        for flag, wanted, theirs, words in (
            ("rules", asked.rules, rules, rules),
            ("format", asked.format, found.format, found.format),
            ("first-to", asked.first_to, found.first_to, f"first to {found.first_to}"),
            ("win-by", asked.win_by, found.win_by, f"win by {found.win_by}"),
        ):
            if wanted not in (None, theirs):
                print(f"--{flag} is ignored: the room already plays {words}", file=sys.stderr)

    def _report(self, live: LiveRound) -> None:
        if live.result is None or live.seat is None:
            return
        self._reported = live
        if live.result.called_off:
            return
        self._rounds_played += 1
        mine = live.result.placings[live.seat]
        figures = {
            "round": self._rounds_played,
            "place": mine.place,
            "players": len(live.result.placings),
            "pieces": mine.pieces,
            "lines": mine.lines,
            "attack": mine.attack,
            "received": mine.received,
            "seconds": round(mine.frames / FPS, 2),
        }
        counts = {"pieces": counted(mine.pieces, "piece"), "lines": counted(mine.lines, "line")}
        words = _IN_WORDS.format_map(figures | counts)
        if live.result.void:
            figures["void"], words = True, f"{words}; it counts for nothing"
        line = json.dumps(figures) if self._options.json else words
        try:
            print(line, flush=True)
        except OSError as error:
            sys.stdout = None  # or Python tries again at exit, and complains
            raise ClientError(f"cannot print the result: {error.strerror}") from error

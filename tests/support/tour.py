"""A visit to every screen, among players with long names."""

import shutil
from functools import partial

from tests.support.daily import DIG_DAY, entry, type_the_daily
from tests.support.evenings import beat
from tests.support.fingers import tap, use_a_finger
from tests.support.machine import FINGERPRINT
from tests.support.replays import GOLDEN, golden, keep_losses
from tests.support.stand_ins import choose, stand_ins
from tests.support.typist import Typist
from tests.support.whole_client import WholeClient, WholeTab
from twinwell_client.cells.keys import Key, Paste, Report, typed
from twinwell_client.controls.control import ACTIONS, Device
from twinwell_client.controls.touch import menu_button
from twinwell_client.profile.following import as_kept
from twinwell_client.profile.settings import Settings
from twinwell_client.screens.replays.linked import LinkedReplay
from twinwell_client.screens.replays.loading import Loading
from twinwell_client.solo.modes import MODES
from twinwell_client.ui.screen import Push
from twinwell_engine import Action, Well
from twinwell_protocol import messages as m
from twinwell_protocol.daily import DAY_SECONDS

HOST = "Bartholomew-Anne"
GUESTS = ["Wilhelmina-Grace", "Maximilian-Oscar", "Konstantina-Rose", "Christabel-Marie", "Jo"]
ROOM = "Wednesday night regulars"
LONG_LINE = "Shall we play one more after this, or is everybody off to bed already? I could go on"


class Tour:
    """Each of `LEGS` yields the client whenever it shows something new, with a name for that."""

    LEGS = (
        "alone",
        "solo",
        "coach",
        "daily",
        "replays",
        "room",
        "lobby",
        "knockout",
        "league",
        "devices",
        "match",
    )

    def __init__(self, world, folder, size, *, touch=False, config=""):
        self._world, self._folder = world, folder
        self._size, self._touch, self._config = size, touch, config
        world.hub.invite(m.Invitation(["server:10420"], FINGERPRINT, "http://server:10420"))

    def walk(self, leg):
        for name in getattr(self, f"_{leg}")():
            yield name, self.client

    def _start(self, *flags, name=HOST, folder="own", config=""):
        self._configure(folder, config)
        flags = *flags, "--name", name
        self._adopt(WholeClient(self._world, self._folder / folder, *flags))

    def _configure(self, folder, config=""):
        if config := self._config + config:
            (self._folder / folder).mkdir(parents=True, exist_ok=True)
            (self._folder / folder / "config.toml").write_text(config)

    def _adopt(self, client):
        self.client = client
        client.window.width, client.window.height = self._size
        client.handle(Report.REDRAW)
        if self._touch:
            use_a_finger(client)
        client.wait(1)

    def _press(self, *keys):
        for key in keys:
            by_hand = typed(key) if len(key) == 1 else Key(key)
            self.client.handle(menu_button(key) if self._touch or key == ACTIONS else by_hand)
            self.client.wait(0.2)

    def _choose(self, label):
        if self._touch:
            tap(self.client, label)
        else:
            choose(self.client, label, seen=False)
        self.client.wait(0.2)

    def _reach(self, screen):
        stack = self.client.shell.stack
        self.client.wait_until(lambda: type(stack[-1]).__name__ == screen, screen)

    def _visit(self, way):
        """By a key or a row's label, and back."""
        stack = self.client.shell.stack
        depth = len(stack)
        self._press(way) if way.islower() or way == "?" else self._choose(way)
        assert len(stack) > depth, f"{way} led nowhere from:\n{self.client.text}"
        yield f"{type(stack[depth - 1]).__name__}, {way}"
        self._leave(depth)

    def _leave(self, depth):
        self.client.shell.do([screen.back() for screen in self.client.shell.stack[depth:]])
        self.client.wait(0.2)

    def _alone(self):
        self._start()
        yield "home"
        for way in ("?", "Host a game", "Join a game", "Play a bot"):
            yield from self._visit(way)
        self.client.stall(30)
        self._choose("Join a game")
        self.client.handle(Paste("a-long-name-for-a-server.example.org:10420"))
        self._press("enter")
        yield "connecting"
        self._reach("Message")
        yield "not connected"
        self._leave(1)
        yield from self._visit("j")
        self._choose("Settings")
        yield "settings"
        for group in ("More handling…", "Looks and more…"):
            self._choose(group)
            yield group
            self._press("escape")
        self._choose("Import…")
        yield "import"
        for text in ("{}", '{"handling": {"das": 7}, "controls": {"style": "wasd"}}'):
            (export := self._folder / "mine.ttc").write_text(text)
            self.client.handle(Paste(str(export)))
            self.client.wait(1)
            yield f"the import of {text}"
            self._press("enter")
        self.client.shell.context.devices |= {Device.KEYS}
        self._choose("Keys…")
        yield "keys"
        yield from self._visit("Hard drop")
        self._press("k")
        self.client.send("x", " ")
        yield "key tester"
        self._configure("tab")
        self._adopt(WholeTab(self._world, self._folder / "tab", "", name=HOST))
        self._leave(1)
        yield "a tab's home"
        self._choose("Settings")
        self.client.shell.context.devices |= set(Device)
        self._choose("More handling…")
        yield from self._visit("Touch…")
        self._choose("Gamepad…")
        yield "gamepad"
        yield from self._visit("Hard drop")

    def _solo(self):
        for _ in range(2):  # the second has a best to race
            self._start("--solo", "sprint", "--lines", "8", "--seed", "4")
            typist = Typist(self.client, Well(MODES["sprint"].of_length(8).rules(), 4))
            while not typist.well.ended:
                self.client.wait(0.33)
                typist.type_next()
            self.client.wait(2)
        yield "scorecard"
        self._press("enter")
        self.client.wait(1)
        yield "sprint"
        yield from self._visit("escape")
        yield "paused"
        self._start()
        self._choose("Solo")
        yield "modes"
        yield from self._visit("s")
        self._choose("progress")
        self.client.wait(1)
        yield "progress"
        self._leave(2)
        self._choose("learn…")
        yield "modes that teach"
        for mode in ("tutorial", "finesse", "perfect-clear"):
            self._choose(mode)
            self.client.wait(1)
            yield mode
            self._leave(2)
        self._choose("openers")
        self.client.wait(1)
        yield "openers"
        yield from self._visit("k")
        self._leave(2)
        self._choose("practice")
        self.client.wait(1)
        yield "practice"
        for key in ("f", "tab", ACTIONS):
            yield from self._visit(key)

    def _coach(self):
        self._start("--solo", "drills")
        yield "no drills"
        keep_losses(self.client.profile.replays, HOST, 2)
        self._start("--solo", "drills")
        yield "a drill"
        self._press("enter")
        yield "a drill's answer"
        self._start()
        self._choose("Solo")
        self._choose("progress")
        self.client.wait(1)
        yield "habits"

    def _daily(self):
        self._world.history.date = lambda: DIG_DAY * DAY_SECONDS + self._world.now
        for level, name in enumerate(GUESTS[:2], 6):
            self._world.client(name, ROOM).send(entry(DIG_DAY, pace=3, level=level))
        self._start("server", "--solo", "daily")
        yield "the daily"
        type_the_daily(self.client, DIG_DAY)
        yield "a place in the daily"
        self._press("escape")
        yield "the day's table"

    def _replays(self):
        (self._folder / "own" / "replays").mkdir(parents=True)
        shutil.copy(GOLDEN / "modern.twr", self._folder / "own" / "replays")
        self._start()
        yield from self._visit("Replays")
        shell = self.client.shell
        shell.do(Push(Loading(shell.context, partial(golden, "modern"))))
        shell.refresh()
        yield "loading"
        self._reach("Viewer")
        yield "viewer"
        yield from self._visit("enter")
        self._press("v")
        self.client.wait_for("judging", gone=True)
        yield "review"
        yield from self._visit("t")
        self._press("t")
        self.client.wait(1)
        self.client.wait_until(lambda: self._press("space") or shell.stack[-1].ending)
        self.client.wait(2)
        yield "the end of a retry"
        data, link = (GOLDEN / "modern.twr").read_bytes(), "http://server/results/key/round/1"
        shell.do(Push(LinkedReplay(shell.context, data, link, "5", lambda: None)))
        self._reach("Viewer")
        yield "a linked replay"
        self._press("escape")
        yield "leaving a linked replay"

    def _gather(self, guests, **options):
        self._start("server")
        yield "alone in a room"
        self.client.session.send(m.Configure(m.RoomOptions(**options)))
        self._guests = stand_ins(self._world, guests, GUESTS)
        self._guests[0].send(m.Say(LONG_LINE))
        self.client.wait(3)

    def _ready(self):
        for guest in self._guests:
            guest.send(m.SetReady(True))
        self._press("enter")

    def _room(self):
        yield from self._gather(5, auto_handicap=True, first_to=3)
        yield "room"
        for key in ("?", "tab", "u", "p", "escape", "l", "m"):
            yield from self._visit(key)
        self.client.session.features = [*self.client.session.features, m.BOTS]  # it runs none
        yield from self._visit("b")
        self._press("i")
        yield "invitation"
        yield from self._visit("q")
        yield from self._visit("d")
        self._press("escape")
        self._press("o")
        yield "options"
        yield from self._visit("s")
        for group in ("Players…", "Garbage…", "Pieces…"):
            self._choose(group)
            yield group
            self._press("escape")
        self._press("escape", "k")
        yield "player key"
        yield from self._visit("Copy my personal link")
        self._press("escape", "m")
        self._choose("People and bans")
        yield "people"
        yield from self._visit(GUESTS[0])
        yield from self._visit("Bans…")
        self._press("escape")
        self._ready()
        self._reach("RoundScreen")
        self.client.wait(4)
        yield "round"
        yield from self._visit("escape")
        yield from self._visit("?")
        for guest in self._guests:
            guest.gives_up()
        self._reach("ResultScreen")
        self.client.wait(3)
        yield "result"
        self._press("escape")
        yield "a room after a round"
        self._press("m")
        self._choose("Tonight's score")
        yield "tonight"
        self._press("escape")
        yield from self._visit("l")

    def _lobby(self):
        players = [self._world.client(name, ROOM) for name in GUESTS[:2]]
        self._world.run(1)
        beat(*players)
        self._start(f"server/{ROOM}")
        yield from self._visit("o")
        self.client.session.request(m.Leave())
        self._reach("LobbyScreen")
        self.client.wait(1)
        yield "lobby"
        for key in "njlp":
            yield from self._visit(key)
        self._press("r")
        yield "the server's replays"
        self.client.stall(2)
        self._press("enter")
        yield "downloading"

    def _play_out(self, format):
        for _ in self._gather(5, tournament=format):
            pass
        self._press("w")
        for guest in self._guests:
            guest.send(m.SetReady(True))
        self._reach("TournamentScreen")
        self.client.wait(5)
        yield f"{format}, under way"
        yield from self._visit("h")
        self._press("v")
        yield f"{format}, its other view"
        while not self.client.session.tournament.finished:
            for guest in self._guests:
                guest.gives_up()
                self.client.wait(2)
        self.client.wait(8)

    def _knockout(self):
        yield from self._play_out("double-knockout")
        for view in ("podium", "bracket", "standings"):
            yield view
            self._press("v")
        yield from self._visit("c")

    def _league(self):
        yield from self._play_out("round-robin")
        self._press("escape", "m")
        self._choose("Past tournaments")
        yield "past tournaments"
        self.client.stall(2)
        self._press("enter")
        yield "fetching standings"
        self._reach("PastTournament")
        for view in ("podium", "standings", "matches"):
            yield f"past {view}"
            self._press("v")

    def _win_a_round(self):
        self._reach("RoundScreen")
        self.client.wait(4)
        self.client.session.round.act(Action.HARD_DROP, self.client.now)
        self.client.wait(21)
        yield "a round of a match"
        for guest in self._guests:
            guest.gives_up()
        self.client.wait_until(lambda: self.client.session.round.result, "the result")
        self.client.wait(2)

    def _match(self):
        self._world.hub.people.features.append(m.PAGE)
        for guests in (1, 3):
            for _ in self._gather(guests, first_to=2, win_by=2, unlisted=True):
                pass
            self._ready()
            yield from self._win_a_round()
            yield "between rounds"
            self._press("h")
            yield "held"
            self._press("enter")
            yield from self._win_a_round()
            yield "summary"
            yield from self._visit("c")
            self._press("escape", "e")
            for view in ("table", "head to head", "records", "matches"):
                yield f"season, {view}"
                if view in ("table", "matches"):
                    yield from self._visit("enter")
                self._press("v")
            yield from self._visit("n")
            for each in (self.client, *self._guests):
                each.session.quit()
            self.client.wait(1)

    def _devices(self):
        for _ in self._gather(1):
            pass
        self._ready()
        self._reach("RoundScreen")
        self._guests[0].gives_up()
        self._reach("ResultScreen")
        self.client.wait(3)
        yield "a duel's result"
        old = self.client
        self._adopt(WholeTab(self._world, self._folder / "television", "", director=True))
        yield "the director's score"
        self._start("server", folder="new")
        self._reach("IsThisYou")
        yield "is this you"
        self._press("y")
        self.client = old
        self._reach("ClaimQuestion")
        yield "a claim"
        self._press("n")
        self._start("server", folder="set", name="Eve", config="[handling]\ndas_ms = 90")
        self.client.session.request(m.KeepSettings(as_kept(Settings(das_ms=50))))
        self.client.wait(3)
        self._start("server", folder="set", name="Eve", config="[handling]\ndas_ms = 70")
        self._reach("_Question")
        yield "other settings"

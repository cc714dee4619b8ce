"""Whole clients under random keys, clicks, pastes and resizes, on a server that has bad luck."""

import itertools
from random import Random

from tests.support.machine import FINGERPRINT
from tests.support.replays import GOLDEN
from tests.support.stand_ins import stand_ins
from tests.support.whole_client import WholeClient, WholeTab
from twinwell_client.address import Address
from twinwell_client.cells.keys import Gesture, Key, Mouse, Paste, Phase, Report, typed
from twinwell_client.cells.painter import _SAFE
from twinwell_client.controls.control import Device
from twinwell_client.controls.touch import FACES
from twinwell_client.hosting.launcher import Hosted
from twinwell_client.solo.modes import MODES
from twinwell_protocol import messages as m
from twinwell_protocol.formats import FORMATS
from twinwell_protocol.text import columns

NAMES = ["सीतासीतासीतासीतासीतासीतासीता", "น้ำใจสวัสดีครับ", "👩‍👩‍👧🇮🇳界界界界界界", "محمد", "ada"]
TEXTS = [
    *NAMES,
    *("", " ", "0", "7", "99999", "²", "-1", "\u0301", "\x1b[2J\n", "界" * 600, "'", "%s{}"),
    *(
        "server",
        "server/कमरा",
        "http://server/a#password=%ff",
        "0000-0000-0000-0000",
        "v115@vhAAgH",
    ),
]
_STARTS = [(), (), ("server",), ("server", "--ready"), ("server", "--watch")] * 4
_STARTS += [("--solo", mode) for mode in MODES] + [("--replay", GOLDEN / "modern.twr")]
_SIZES = [(80, 23), (80, 23), (80, 24), (81, 25), (118, 28), (120, 40), (160, 50), (30, 5), (1, 1)]
_SMALL_SIZES = [(40, 23), (40, 30), (44, 24), (46, 35), (56, 24), (63, 23), (79, 23), (80, 46)]
_ANY_KEYS = [
    "\r",
    "\x1b",
    "\t",
    "?",
    "\x03",
    "\x7f",
    "\x1b[A",
    "\x1b[B",
    "\x1b[C",
    "\x1b[D",
    *" zxcv",
]
_MOST_WAITS = [0.01] * 12 + [0.3] * 6 + [2]


class Monkeys:
    def __init__(self, world, folder, seed, tabs=False, check=None, small=False):
        """With `small`, windows are a phone's, and a finger comes and goes."""
        self._small = small
        self._tabs, self._check_text = tabs, check
        self._world, self._folder, self._random = world, folder, Random(seed)
        world.hub.invite(m.Invitation(["server:10420"], FINGERPRINT, "http://server:10420"))
        self.seen = set()  # the names of screens
        self.clients = [self._start(name) for name in self._random.sample(NAMES, 2)]
        self._others = stand_ins(world, self._random.randint(1, 3))

    def run(self, steps):
        acts = {self._bound_key: 60, self._any_key: 8, self._click: 12, self._paste: 4}
        acts |= {self._resize: 3, self._play: 4, self._meddle: 6, self._bad_luck: 1}
        for _ in range(steps):
            client = self._random.choice(self.clients)
            self._random.choices(list(acts), list(acts.values()))[0](client)
            client.wait(self._random.choice(_MOST_WAITS))
            self.clients = [self._attend(each) for each in self.clients]

    def _start(self, name):
        chance, folder = self._random, self._folder / str(NAMES.index(name))
        depth = chance.choice(["none", "16", "256", "truecolor"])
        flags = *chance.choice(_STARTS), "--name", name
        if self._tabs:
            client = WholeTab(self._world, folder, "", name=name)
        else:
            client = WholeClient(self._world, folder, *flags, size=(80, 23), depth=depth)
            client.window.held_keys = chance.random() < 0.5
        client.name = name
        if self._small:
            self._resize(client)
        return client

    def _attend(self, client):
        if client.ended:
            return self._start(client.name)
        while client.launcher and client.launcher.servers:
            here = Address("server")
            client.launcher.servers.pop().ready(Hosted(here, FINGERPRINT))
        self.seen.add(type(client.shell.stack[-1]).__name__)
        _check(client.window.picture, client.window.width)
        if self._check_text:
            self._check_text(client.text)
        chosen = client.shell.context.settings.colors
        _check_colours(client.window.picture, client.window.depth if chosen == "auto" else chosen)
        return client

    def _bound_key(self, client):
        top, chance = client.shell.stack[-1], self._random
        if top.takes_text and chance.random() < 0.5:
            client.send(*chance.choice(TEXTS)[:12])
        elif tables := [list(each.acts) for each in top.bindings() if each.acts]:
            names = chance.choice(tables)
            name = chance.choice(client.shell.context.settings.keys.get(names[0]) or names)
            if name != "escape" or chance.random() < 0.4:
                key = typed(name) if len(name) == 1 else Key(name)
                for _ in range(chance.randint(1, 5) if name in ("up", "down") else 1):
                    client.handle(key)
                    client.handle(key._replace(phase=Phase.RELEASE))

    def _any_key(self, client):
        client.send(self._random.choice(_ANY_KEYS))

    def _click(self, client):
        window, chance = client.window, self._random
        rows = enumerate(window.picture.rows)
        written = [(x, y) for y, row in rows for x, (text, _) in enumerate(row) if text.isalnum()]
        x, y = chance.choice([*written, (window.width, window.height)])
        client.handle(Mouse(chance.choice([*Gesture, *list(Gesture)[:1] * 4]), x, y))

    def _paste(self, client):
        client.handle(Paste(self._random.choice(TEXTS)))

    def _resize(self, client):
        window = client.window
        window.width, window.height = self._random.choice(_SMALL_SIZES if self._small else _SIZES)
        if self._small:
            window.finger_rows = self._random.randint(1, 4)
            client.shell.use(Device.TOUCH if window.finger_rows > 1 else Device.KEYS)
        client.handle(self._random.choice([Report.REDRAW, Report.FOCUS_LOST]))

    def _play(self, client):
        if client.shell.stack[-1].has_well:
            client.send(" " * self._random.randint(1, 15))
        client.wait(3)

    def _meddle(self, _):
        """Whoever is host, or ready, acts at the worst time."""
        chance = self._random
        connections = (each.shell.context.connection for each in self.clients)
        sessions = [each.session for each in (*self._others, *filter(None, connections))]
        for session in sessions:
            if session.online and not session.joining and chance.random() < 0.5:
                session.request(m.Join("main"))
            elif session.is_host and (luck := chance.random()) < 0.3:
                options = m.RoomOptions(first_to=chance.randint(0, 2))
                options = options.with_format(chance.choice(list(FORMATS)))
                victim = chance.choice(session.room.members).id
                session.request(m.Kick(victim) if luck < 0.05 else m.Configure(options))
        for session in sessions * (chance.random() < 0.6):
            session.request(m.SetReady(True))
        chance.choice(self._others).gives_up()

    def _bad_luck(self, client):
        if self._random.random() < 0.3:
            self._world.restart()
        else:
            client.cut(self._random.choice([0, 2, 8]))


_THEIR_OWN = set(itertools.chain(*TEXTS, *FACES.values()))  # only a tab names its buttons


def _check(picture, width):
    """Every row is as wide as the window, and all that we drew ourselves has a form in ASCII."""
    for row in picture.rows:
        assert len(row) == width, picture
        if not (line := "".join(text for text, _ in row)).isascii():
            assert sum(columns(text) for text, _ in row if text) == width, picture
            assert all(each.isalpha() for each in set(line) - _SAFE - _THEIR_OWN), picture


def _check_colours(picture, depth):
    """No letter hides in its background, and no terminal is sent a colour that it lacks."""
    for text, (front, back, _) in {cell for row in picture.rows for cell in row}:
        if depth == "none":
            assert (front, back) == ("39", "49"), picture
        elif depth == "16":
            assert (front[0], back[0], len(front + back)) == ("3", "4", 4), picture
        assert not text.isalnum() or front[1:] != back[1:] or back == "49", (text, str(picture))

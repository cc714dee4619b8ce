"""Bots in virtual time, and a starter of them for a server."""

from tests.support.simulation import Client
from twinwell_protocol import messages as m


class Bot(Client):
    """Readies as `tetris-bot` does, and lets its pieces fall."""

    def __init__(self, world, name, room, token=b"", **settings):
        super().__init__(world, name, m.Join(room), bot=True, secret=b"", **settings)
        self.session.token, self._seen = token, None

    def _listen(self):
        super()._listen()
        room, me = self.session.room, self.session.me
        if room is not self._seen and me and not me.ready and not room.playing:
            self.session.send(m.SetReady(True))
        self._seen = room


class Process:
    def __init__(self, world, order):
        self.order, self.bot = order, Bot(world, order.name, order.room, order.token)
        self.ended, self.failure = False, ""

    def stop(self):
        self.bot.session.quit()
        self.bot.world.at(self.bot.world.now + 0.01, self.die)

    def die(self, failure=""):
        self.bot.kill()
        self.ended, self.failure = True, failure


class Starter:
    def __init__(self, world, most=8):
        self.most, self._world = most, world
        self.started = []

    @property
    def running(self):
        return [process for process in self.started if not process.ended]

    def start(self, order):
        self.started.append(Process(self._world, order))
        return self.started[-1]

    def restart_server(self, down=1.0):
        """Its bots end with it."""
        for process in self.running:
            process.die()
        self._world.restart(down, bots=self)

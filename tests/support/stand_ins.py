"""Entrants with no screen, for filling a tournament, and choosing from a menu."""

from tests.support.simulation import Client
from tests.support.terminal import DOWN, ENTER
from twinwell_client.cells.keys import Key
from twinwell_engine import Action
from twinwell_protocol import messages as m


class StandIn(Client):
    """Readies for each match, and lets its pieces fall until it is told to lose."""

    def __init__(self, world, name, address):
        super().__init__(world, name, m.Join("main"), address=address)
        self._lost = None
        self._attend()

    def gives_up(self):
        self._lost = self.round

    def _attend(self):
        session = self.session
        if session.match and session.match.state == "called" and not session.me.ready:
            session.send(m.SetReady(True))
        if self.round and self.round is self._lost:
            self.act(*[Action.HARD_DROP] * 10)
        self.world.at(self.world.now + 0.25, self._attend)


def stand_ins(world, count, names=()):
    names = names or [f"p{number}" for number in range(count)]
    clients = []
    for number in range(count):
        clients.append(StandIn(world, names[number], f"127.0.1.{number + 1}"))
        world.run_until(lambda: clients[-1].session.me)
    return clients


def go_to(client, label):
    """In the menu on top, the first row that says this, which may be out of sight or in a group."""

    def find(rows):
        return next((n for n, row in enumerate(rows) if label in row.label + row.value), None)

    menu = client.shell.stack[-1]
    if find(menu.rows()) is None:
        if menu.heading != menu.title:
            client.handle(Key("escape"))
        if find(menu.rows()) is None:
            groups = (x for x in menu.items() if x.group and find(x.group()) is not None)
            choose(client, next(groups).label, seen=False)
    client.send(DOWN * ((find(menu.rows()) - menu.cursor.index) % len(menu.rows())))


def choose(client, label, *, seen=True):
    if seen:
        client.wait_for(label)
    go_to(client, label)
    client.send(ENTER)

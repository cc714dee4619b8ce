"""What goes wrong on a dreadful network."""

MOST_DELAY = 0.4  # seconds, each way
MOST_JITTER = 0.1
LONGEST_OUTAGE = 10.0
OUTAGES = ("stall", "stall_up", "stall_down", "cut", "freeze", "server_stall")
RULES = {"margin_seconds": 1}  # heavier attacks, so that more garbage is in flight


def some_load(random, counts):
    """Some servers are busy, and so ask for fewer batches."""
    busy = random.random() < 0.3
    counts["busy servers"] += busy
    return {"busy_from": 0} if busy else {}


def bad_link(random, counts):
    websocket = random.random() < 0.5
    counts["clients on WebSocket" if websocket else "clients on TCP"] += 1
    delay, jitter = random.uniform(0, MOST_DELAY), random.uniform(0, MOST_JITTER)
    return {"delay": delay, "jitter": jitter, "websocket": websocket}


def inflict(trouble, victim, seconds):
    if trouble == "server_stall":
        victim.world.server_stalled_until = victim.world.now + seconds
    elif trouble in ("stall_up", "stall_down"):
        victim.stall(seconds, [trouble.removeprefix("stall_")])
    else:
        getattr(victim, trouble)(seconds)


class Troubles:
    """Outages and kills of the server, one at a time. The first is a kill."""

    def __init__(self, world, random, counts):
        self._world, self._random, self._counts = world, random, counts
        self._over_at, self._due = world.now, world.now + random.uniform(3, 15)

    def hurry(self):
        """Have the next one strike while what was just sent is on its way."""
        self._due = max(self._over_at, self._world.now + self._random.uniform(0, 2 * MOST_DELAY))

    def strike_if_due(self, clients):
        world, random, counts = self._world, self._random, self._counts
        if world.now <= self._due:
            return
        trouble = random.choice((*OUTAGES, *["restart"] * 3)) if counts["restart"] else "restart"
        seconds = random.uniform(0.1, LONGEST_OUTAGE)
        counts[trouble] += 1
        if trouble == "restart":
            world.restart(down=seconds, **some_load(random, counts))
        else:
            inflict(trouble, random.choice(clients), seconds)
        self._over_at = world.now + seconds + 5  # with time to reconnect
        self._due = world.now + seconds + random.uniform(8, 25)

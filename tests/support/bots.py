"""A starter of bots for a server in virtual time. It only keeps the orders."""


class Process:
    def __init__(self, order):
        self.order = order
        self.ended, self.failure = False, ""

    def stop(self):
        self.ended = True


class Starter:
    def __init__(self, most=8):
        self.most = most
        self.started = []

    @property
    def running(self):
        return [process.order for process in self.started if not process.ended]

    def start(self, order):
        self.started.append(Process(order))
        return self.started[-1]

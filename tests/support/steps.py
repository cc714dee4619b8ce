"""Running to its end what the client runs a step at a time."""


def finish(steps):
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value

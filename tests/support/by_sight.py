"""What a player does in the real client on a pty, going by what its screen shows."""

from tests.support.terminal import CTRL_C, DOWN, DROP, ENTER


def drop_until(client, text):
    client.wait_until(lambda: text in client.text or client.send(DROP), text)


def leave(client):
    client.send(CTRL_C)
    assert client.finish() == (0, "")


def move_to(client, label):
    """By sight, so that a menu may gain entries. Every earlier key must have shown its effect."""

    def chosen():
        return "".join(cell.data for row in client.cells for cell in row if cell.reverse)

    client.wait_for(label)
    for _ in client.cells:
        if label in (before := chosen()):
            return
        client.send(DOWN)
        client.wait_until(lambda before=before: chosen() != before, "the next entry")
    raise AssertionError(f"{label} cannot be chosen:\n{client.text}")


def choose(client, label):
    move_to(client, label)
    client.send(ENTER)

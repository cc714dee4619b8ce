"""What a player does with keys, and where the piece must end up, for every source of keys.

`+left` presses a key, `-left` lets it go, and `left` does both. `=0/3` says that the piece comes
to rest in column 0 with held keys, and is in column 3 with taps. It starts in column 4.
"""

from tests.support.typist import columns_of_piece

SPRINT = ("--solo", "sprint", "--seed", "1")  # the first piece is an O
SCENARIOS = {
    "tap": "left =3/3 left =2/2",
    "hold": "+left =0/3 -left right =1/4",
    "turn while held": "+right x =8/5 -right left =7/4",
    "opposite direction": "+left =0/3 +right =8/4 -right =0/4 -left right =1/5",
    "focus lost": "+left =0/3 blur -left focus right =1/4",
    "paste": "left =3/3 paste left =2/2",
}
PASTED = "  zc "  # would drop three pieces


def play(scenario, hands, *, held_keys=True):
    """`hands` has a method for each step, and `rests_at`, which checks."""
    for step in SCENARIOS[scenario].split():
        if step.startswith("="):
            hands.rests_at(int(step[1:].split("/")[not held_keys]))
        elif step.startswith("+"):
            hands.down(step[1:])
        elif step.startswith("-"):
            hands.up(step[1:])
        elif step in ("blur", "focus", "paste"):
            getattr(hands, step)()
        else:
            hands.tap(step)


def assert_rests_at(screen, column):
    """In real time: it gets there, and is still there once a held key would have moved it."""

    def clock():
        minutes, _, seconds = screen.text.partition("TIME")[2].split()[0].partition(":")
        return 60 * int(minutes) + float(seconds)

    def is_there():
        return columns_of_piece(screen) == {column, column + 1}

    screen.wait_until(is_there, f"column {column}")
    arrived = clock()
    screen.wait_until(lambda: clock() >= arrived + 0.3)
    assert is_there(), screen.text

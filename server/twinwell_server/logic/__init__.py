"""The lobby, rooms and rounds, with no I/O, so that a whole match runs in a test in milliseconds.

A message enters at `hub`, which knows who is who, and goes on to the `lobby` of rooms, a `room`,
or its `round`. A round has a `referee` for each player, a `pause`, `targeting` and an `audience`.
Replies leave through each member's `Link`. Nothing here reads a clock: callers pass the time.
"""

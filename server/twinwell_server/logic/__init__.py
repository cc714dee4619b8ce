"""The game's side of the server, with no I/O: it is given messages, the time and its `ports`.

A message enters at `hub`, must be allowed by the table in `requests` (and by `admission`, if it
asks to come in), and goes on to `people`, `rooms` or `rounds`. `passwords` has the slow part
of coming in, `identities` joins devices to players, and `orders` are the operator's.
"""

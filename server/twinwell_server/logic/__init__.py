"""The game's side of the server, with no I/O: it is given messages, the time and its `ports`.

A message goes down once. The `hub` finds whose link it came on, the table in `requests` checks that
they may ask it, and its row names the handler, in `login`, `bots` or `rooms`.
"""

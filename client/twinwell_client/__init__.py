"""The client, the bot and the replay tool.

Three packages know no terminal: `net` (a session with a server), `solo` and `replays`.
`terminal` turns bytes into keys and cells into bytes, `drawing` turns state into cells, and
`screens` joins the two; `controls` turns keys into moves. `bot` is a client with no screen.
"""

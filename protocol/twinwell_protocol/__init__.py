"""What the server and the client must agree on, with no I/O. docs/protocol.md is the reference.

`messages` are the words and `codec` turns them into bytes. A round is a `rounds.Header` and one
`stream` a player; a `track.Track` runs a stream through the engine, on the server, on every
screen and in a `replay`. `limits` holds the numbers that both ends rely on.
"""

"""The server.

`logic` is the lobby, rooms and rounds, with no I/O: it is given messages and the time.
`history` keeps results and replays. `connection` and `listener` carry messages over TLS, `serve`
wires these together, and `command` is `tetris-server`. Every limit is in `limits`.
"""

"""From bytes to messages and back, and the HTTP that shares their port.

`gateway` lets a `connection` in, on any `carrier` of bytes; neither knows a socket or a clock.
`tcp` is the carrier for the sockets that `listener` accepts; `tls`, `websocket` and `sealed` wrap
another.
What a socket says first decides which it gets:

    TLS ── messages
    TLS, or not ── `http` ──┬── a `response` from the site
                            └── WebSocket ── TLS, sealed, or neither ── messages
"""

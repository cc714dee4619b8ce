"""The `connection` to a server, and the `launcher` that starts one of our own if we host."""

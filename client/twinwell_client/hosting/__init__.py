"""A `stay` on a server, and the `launcher` of our own server, if we host."""

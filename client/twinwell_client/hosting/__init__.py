"""A `stay` on a server, and the processes that it may need: `launcher` starts a server or a bot."""

"""One well, with no server."""

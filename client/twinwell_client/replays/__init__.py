"""Replays with no terminal: the `library` on disk, seeking on a `timeline`, and `tetris-replay`."""

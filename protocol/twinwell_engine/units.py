"""The two measures that no rule changes."""

FPS = 60
WIDTH = 10

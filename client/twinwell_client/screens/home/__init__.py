"""The first screen, and the short lists that lead from it into a game."""

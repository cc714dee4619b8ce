"""What both ends need of the operating system. It knows nothing of the game."""

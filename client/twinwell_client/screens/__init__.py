"""The screens, one a file, in a folder for each part of the game."""

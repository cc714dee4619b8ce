"""Playing alone, with no server and no terminal: the modes, a game and finesse."""

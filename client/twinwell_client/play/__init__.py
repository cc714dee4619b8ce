"""From keys to moves, and from moves to sound. Neither knows a terminal or a network."""

"""What the server remembers: results, ratings and replays.

`keeper` is the side that the game loop sees, and never waits. It runs `store` on a thread;
`database` holds the schema, and `ratings` the arithmetic.
"""

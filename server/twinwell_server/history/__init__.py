"""What the server remembers: results, ratings and replays.

`keeper` is the side that the game loop sees, and never waits. Its `jobs` run `store` on a thread;
`migrations` hold the schema, and `ratings` the arithmetic.
"""

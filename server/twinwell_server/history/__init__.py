"""What the server remembers: rounds, the ladder, players, rooms and bans.

`history` is the side that the game loop sees, and it never waits. It puts jobs in the `disk_queue`,
and a thread runs them on the `store`, which has a file per subject. `migrations` is the schema.
"""

"""The `lobby` of rooms, and what a `room` is made of.

Its `roster` holds everyone's standing, `hosts` says who is in charge, and `door` who may come in.
Its `programme` picks the next rounds (through `contest`, in a tournament) and `runner` plays them.
`bulletin` tells its people of changes and `saver` tells the disk. `granting` and `moderation`
carry out requests.
"""

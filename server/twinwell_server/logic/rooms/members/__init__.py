"""Who is in a room. The `roster` holds each `member`, with their seat, team and wins.

`hosts` says who is in charge, `door` who may come in, and `news` tells everyone of changes.
"""

"""The `lobby` of rooms, `joining` one, and the `room` itself.

A room is made of `members` (who is here), `play` (what is played) and a `saver` (what is kept).
`requests` holds what its members can ask of it.
"""

"""Looking back over a round, with no I/O.

`turns` cuts a stream into what a player saw and did, `judge` finds something better where there
was, and `reasons` says what made it so. `story` tells how the round was lost. `analysis` runs all
of them over a replay, a little at a time.
"""

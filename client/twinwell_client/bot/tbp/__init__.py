"""Outside bots that speak the Tetris Bot Protocol (TBP).

`frontend` turns views into messages and suggestions into placements, with no I/O. `program` runs
the bot's process, and `brain` joins the two.
"""

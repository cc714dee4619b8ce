"""From state to cells. Nothing here reads a key, a clock or the terminal.

`well` draws one well, `panel` adds what stands beside it, and `arena` lays out a whole round.
`theme` has every colour, and `widgets` what the other screens are made of.
"""

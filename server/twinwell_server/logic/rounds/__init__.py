"""A `round`: a `referee` for each player, a `pause`, `targeting` and an `audience`."""

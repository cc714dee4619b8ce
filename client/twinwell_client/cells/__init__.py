"""The bottom layer: `keys` in, and out a `canvas`, whose changes the `painter` turns into bytes."""

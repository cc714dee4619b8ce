"""What screens are built from, and the `shell` that runs them.

A `screen` turns state into a scene, which the `display` shows, and controls and news into
`intents`, which the shell carries out. Its table of `bindings` gives its hints, its help and its
keys. Nothing here imports an event loop.
"""

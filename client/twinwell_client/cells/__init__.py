"""The bottom layer: `keys` in, and cells out.

A `scene` is parts that draw on a `canvas`. Its compositor joins them into a picture, whose changes
the `painter` turns into bytes. On a stream, the `veil` takes the secrets out of all text.
"""

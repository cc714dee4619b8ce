"""Between the terminal and the screens.

In: `decoder` turns bytes into `keys`. Out: screens draw on a `canvas`, and `painter` turns what
changed into bytes. `console` runs both on prompt_toolkit, `guest` runs trio on the same loop, and
`system` is the only module that knows one operating system from another.
"""

"""Between a terminal and the screens.

`base.Terminal` is all that the screens know. `console` is the one that this process runs in, with
what differs by system in `posix` and `windows`.

`keyboard` chooses the best source of held keys that there is. Each has a file, and all give the
same presses and releases: `kitty`; `records`, from the Windows console or from `win32_input`;
`poll`, which asks `x11` or `macos`; and `legacy`, which has only taps. `decoder` cuts a terminal's
text into sequences for them.
"""

"""The results pages: plain HTML, made from the history off the game's loop.

`site` limits and routes the requests. `pages` reads what each page shows, `lines` words it, and
`charts` and `brackets` measure it. `rendering` puts it through the `templates`, to serve or save.
"""

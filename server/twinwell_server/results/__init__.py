"""The results pages: plain HTML, made from the history off the game's loop.

`site` limits and routes the requests.
"""

"""Posting results to a chat's webhook, in the form that Discord takes.

`text` words them, `poster` says when, and `webhook` sends. Only `webhook` knows the secret URL.
"""

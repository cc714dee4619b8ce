"""What the player asks for, apart from how they ask.

Screens and handling take a `control`. Each other file here is a source, which makes them.
"""

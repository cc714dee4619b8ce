"""The failure that ends a bot."""


class BotError(Exception):
    """Its message is one line for the user, and is safe to print."""

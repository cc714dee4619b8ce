class StartupError(Exception):
    """The command cannot do its job. The message is one line: the cause, and what to do."""

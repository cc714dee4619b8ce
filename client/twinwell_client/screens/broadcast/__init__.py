"""The director with the score and nothing else, for a stream or a television."""

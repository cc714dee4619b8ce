"""Choosing a replay, watching it, and taking it over."""

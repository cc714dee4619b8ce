"""Replays with no screen: seeking on a `timeline`."""

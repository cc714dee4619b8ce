"""Bots."""

from .view import Placement, View

__all__ = ["Placement", "View"]

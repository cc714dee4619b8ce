"""A knockout with a losers' bracket, which `Knockout` lays out for a format with two lives."""

from .knockout import Knockout


class DoubleKnockout(Knockout):
    pass

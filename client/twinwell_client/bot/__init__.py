"""Bots: ordinary clients that see what a player sees and press real keys.

`run`, `View` and `Placement` are the public interface, described in docs/bots.md.

With no I/O: `search` ranks the placements that `reach` finds, by `evaluation`, as far as `levels`
allows; `pilot` plays one, by the keys of `route` at the frames of `timing`; `duel` runs bots in
virtual time. Around that, `command` seats a `guest` on a server, with a `thinker` that is either
a Python function or a `tbp` program.
"""

from .command import run
from .view import Placement, View

__all__ = ["Placement", "View", "run"]

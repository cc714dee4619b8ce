"""Bots: ordinary clients that see what a player sees and press real keys.

`run`, `View` and `Placement` are the public interface, described in docs/bots.md.

With no I/O: `search` ranks the placements that `reach` finds, by `evaluation`, as far as `levels`
allows; `pilot` plays one, by the keys of `route` at the frames of `timing`; a `virtual_player`
does both in virtual time. `online` is how a bot behaves on a server, with a `thinker` that is
either a Python function or a `tbp` program.
"""

from collections.abc import Callable

from .view import Placement, View

__all__ = ["Placement", "View", "run"]


def run(choose: Callable[[View], Placement], *, name: str = "Bot") -> None:
    """Play with `choose` as the command line directs. A failure exits the process."""
    from ..cli.bot import run_own_bot  # an entry point: the one import that runs upwards

    run_own_bot(choose, name)

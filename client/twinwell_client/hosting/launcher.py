"""Starting a server. A browser tab cannot, so it has no launcher."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ..address import Address

Stop = Callable[[], object]
Failed = Callable[[str], None]  # told why


class Hosted(NamedTuple):
    address: Address  # for ourselves
    fingerprint: str
    password: str = ""
    operators_key: str = ""


class Launcher(Protocol):
    def server(
        self,
        flags: Sequence[str] | None,
        password: str,
        ready: Callable[[Hosted], None],
        failed: Failed,
    ) -> Stop:
        """Start one. With no flags, it is a throwaway that only this machine can reach.

        `ready` is called again whenever its password changes.
        """

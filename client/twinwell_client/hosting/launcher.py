"""Starting a server. A browser tab cannot, so it has no launcher."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ..address import Address

Stop = Callable[[], object]


class Hosted(NamedTuple):
    address: Address  # for ourselves
    fingerprint: str
    password: str = ""
    operators_key: str = ""


class Launcher(Protocol):
    def __call__(
        self,
        flags: Sequence[str] | None,
        password: str,
        ready: Callable[[Hosted], None],
        failed: Callable[[str], None],
    ) -> Stop:
        """Start one. With no flags, it is a throwaway that only this machine can reach.

        `ready` is called again whenever its password changes. `failed` is told why.
        """

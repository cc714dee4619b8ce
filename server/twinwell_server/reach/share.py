"""`--share`: a port on the router, for as long as the server runs."""

import logging
from ipaddress import IPv4Address

import trio

from .. import limits
from .invitation import Invitation, Way
from .natpmp import NatPmp
from .router import Lease, Route, Router, RouterError, SilenceError, find_route
from .upnp import Upnp

log = logging.getLogger(__name__)

_REMOVE_SECONDS = 2.0  # a slower router has the request by then, and need not be waited for


class Share:
    def __init__(self, invitation: Invitation) -> None:
        self._invitation = invitation
        self._route: Route | None = None
        self._routers: list[Router] = []
        self._trouble = ""
        invitation.update(Way.ROUTER, note="Asking the router for a port.")

    async def run(self) -> None:
        """Each pass asks from the start, so a restarted router or a new address is noticed."""
        try:
            while True:
                seconds = limits.SHARE_RETRY_SECONDS
                try:
                    address, lease = await self._ask()
                except (RouterError, OSError) as error:
                    self._fail(_in_words(error))
                else:
                    self._trouble = ""
                    self._invitation.update(Way.ROUTER, address=f"{address}:{lease.port}")
                    seconds = min(limits.SHARE_RENEW_SECONDS, max(1, lease.seconds / 2))
                await trio.sleep(seconds)
        finally:
            with trio.move_on_after(_REMOVE_SECONDS, shield=True):
                await self._remove()

    async def _ask(self) -> tuple[IPv4Address, Lease]:
        route = await trio.to_thread.run_sync(find_route, self._invitation.host)
        if route != self._route:
            port = self._invitation.port
            self._route, self._routers = route, [NatPmp(route, port), Upnp(route, port)]
        failure = None
        for router in self._routers:
            try:
                granted = await _ask_one(router)
            except SilenceError:
                pass
            except (RouterError, OSError) as error:
                failure = failure or error
            else:
                # Next time it is asked first, so that there is one mapping.
                self._routers.remove(router)
                self._routers.insert(0, router)
                return granted
        raise failure or RouterError("answers neither NAT-PMP nor UPnP, which may be switched off")

    def _fail(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning("cannot share a port: the router %s", trouble)
        self._trouble = trouble
        note = f"The router {trouble}. For friends elsewhere, use --tunnel."
        self._invitation.update(Way.ROUTER, note=note)

    async def _remove(self) -> None:
        for router in self._routers:
            try:
                await router.remove()
            except (RouterError, OSError) as error:
                log.warning("could not take the port back: the router %s", _in_words(error))


async def _ask_one(router: Router) -> tuple[IPv4Address, Lease]:
    if not (address := await router.outside_address()):
        raise RouterError("has no public address: it is behind another NAT, or offline")
    if not address.is_global:
        raise RouterError(f"is behind another NAT: its own address, {address}, is not public")
    return address, await router.forward(limits.SHARE_LEASE_SECONDS)


def _in_words(error: RouterError | OSError) -> str:
    if isinstance(error, OSError):
        return f"cannot be reached ({error.strerror or error})"
    return str(error)

"""`--share`: a port on the router, for as long as the server runs."""

import logging
from ipaddress import IPv4Address

import trio

from .. import limits
from .invitation import Invitation, Way
from .natpmp import NatPmp
from .router import ANSWER_SECONDS, Lease, Router, RouterError, SilenceError, find_route
from .upnp import Upnp

log = logging.getLogger(__name__)


class Share:
    def __init__(self, invitation: Invitation) -> None:
        self._invitation, self._port = invitation, invitation.port
        self._held: tuple[Router, Lease] | None = None
        self._trouble = ""
        invitation.update(Way.ROUTER, note="Asking the router for a port.")

    async def run(self) -> None:
        """Each pass asks from the start, so a restarted router or a new address is noticed."""
        try:
            while True:
                seconds = limits.SHARE_RETRY_SECONDS
                try:
                    address, lease = await self._ask()
                except RouterError as error:
                    self._fail(str(error))
                except OSError as error:
                    self._fail(f"cannot be reached ({error.strerror or error})")
                else:
                    self._trouble = ""
                    self._invitation.update(Way.ROUTER, address=f"{address}:{lease.port}")
                    seconds = min(limits.SHARE_RENEW_SECONDS, max(1, lease.seconds / 2))
                await trio.sleep(seconds)
        finally:
            with trio.move_on_after(ANSWER_SECONDS, shield=True):
                await trio.to_thread.run_sync(self._remove, abandon_on_cancel=True)

    async def _ask(self) -> tuple[IPv4Address, Lease]:
        route = await trio.to_thread.run_sync(find_route, self._invitation.host)
        routers: list[Router] = [NatPmp(route), Upnp(route)]
        # Ask first as we did last, so that there are never two mappings.
        routers.sort(key=lambda router: not (self._held and type(router) is type(self._held[0])))
        refusal = None
        for router in routers:
            try:
                return await self._ask_one(router)
            except SilenceError:
                pass
            except RouterError as error:
                refusal = refusal or error
        raise refusal or RouterError("answers neither NAT-PMP nor UPnP, which may be switched off")

    async def _ask_one(self, router: Router) -> tuple[IPv4Address, Lease]:
        address = await trio.to_thread.run_sync(router.outside_address, abandon_on_cancel=True)
        if not address:
            raise RouterError("has no public address: it is behind another NAT, or offline")
        if not address.is_global:
            raise RouterError(f"is behind another NAT: its own address, {address}, is not public")
        wish = self._held[1].port if self._held else self._port
        # Not abandoned when the server stops, or the mapping would be left behind.
        seconds = limits.SHARE_LEASE_SECONDS
        lease = await trio.to_thread.run_sync(router.forward, self._port, wish, seconds)
        self._held = router, lease
        return address, lease

    def _fail(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning("cannot share a port: the router %s", trouble)
        self._trouble = trouble
        note = f"The router {trouble}. For friends elsewhere, use --tunnel."
        self._invitation.update(Way.ROUTER, note=note)

    def _remove(self) -> None:
        if self._held:
            router, lease = self._held
            try:
                router.remove(self._port, lease)
            except (RouterError, OSError) as error:
                log.warning("could not remove port %d from the router: %s", lease.port, error)

"""The ways in that the host asked for, beyond a terminal at this machine's own address."""

from argparse import Namespace
from collections.abc import Awaitable, Callable
from functools import partial
from ipaddress import ip_address, ip_network

from ..errors import StartupError
from ..reach.invitation import Invitation, Page, Way
from ..reach.tunnel import Tunnel
from ..transport.http import Http
from ..transport.origins import Proxies
from ..transport.response import no_site

Task = Callable[[], Awaitable[None]]


def open_ways_in(options: Namespace, invitation: Invitation) -> tuple[Http, list[Task]]:
    """The tasks run beside the server, and keep the invitation up to date."""
    tasks: list[Task] = []
    answer, results = no_site, None
    if options.web:
        from ..results.site import ResultsSite
        from ..web.site import Site
        from .page import prepare_page

        site = Site(lambda: invitation.public_url)
        pages = ResultsSite(options.data_dir, site.answer)
        answer, results = site.answer, pages.answer
        invitation.update_page(Page.PREPARING)
        tasks += [partial(prepare_page, site, invitation, options), pages.warm_up]
    if options.public_url:
        invitation.update(Way.PUBLIC_URL, address=options.public_url)
    proxies = list(options.trusted_proxy)
    if options.tunnel:
        tunnel = Tunnel(invitation)
        proxies.append(ip_network(tunnel.address))
        tasks.append(tunnel.run)
    if options.share:
        host = ip_address(invitation.host)
        if host.is_loopback or host.version == 6:
            raise StartupError(f"a router cannot forward a port to {host}; leave out --host")
        from ..reach.share import Share

        tasks.append(Share(invitation).run)
    return Http(answer, Proxies(proxies), lambda: invitation.urls, results), tasks

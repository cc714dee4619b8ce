"""Getting the page ready: in the background for `--web`, or by itself for `--fetch-web-files`."""

import logging
from argparse import Namespace
from functools import partial
from pathlib import Path

import trio

from twinwell_protocol.text import tidy

from ..errors import StartupError
from ..reach.invitation import Invitation, Page
from ..web.bundle import page_folder
from ..web.bytecode import find_or_make, ways_to_compile
from ..web.fetch import WebFilesError, fill_folder
from ..web.site import Site

log = logging.getLogger(__name__)

_COMPILING = "Compiling the game for browsers, once. It can take half a minute."


async def prepare_page(site: Site, invitation: Invitation, options: Namespace) -> None:
    def report(download: str) -> None:
        invitation.update_page(Page.PREPARING, f"Fetching files for browsers, once: {download}.")

    own_folder = options.data_dir / "web"
    folder = options.web_files or own_folder
    try:
        if not options.web_files:
            await fill_folder(folder, options.web_cdn, report)
        ways = ways_to_compile(None if options.web_files else report)
        report_start = partial(invitation.update_page, Page.PREPARING, _COMPILING)
        bytecode = await find_or_make(folder, own_folder, ways, report_start)
        load = partial(site.load, folder, page_folder(), bytecode)
        await trio.to_thread.run_sync(load, abandon_on_cancel=True)
    except (WebFilesError, OSError) as error:
        why = tidy(str(error))
        log.error("browsers cannot join: %s", why)
        site.give_up()
        invitation.update_page(Page.FAILED, f"Terminals can join, but not browsers: {why}")
    else:
        invitation.update_page(Page.READY)


def fetch_web_files(folder: Path, cdn: str) -> None:
    report = partial(print, "fetching", flush=True)
    try:
        trio.run(fill_folder, folder, cdn, report)
        report_start = partial(print, _COMPILING, flush=True)
        trio.run(find_or_make, folder, folder, ways_to_compile(report), report_start)
    except WebFilesError as error:
        raise StartupError(str(error)) from error
    print(f"Ready. Serve the page with: tetris-server --web --web-files {folder}")

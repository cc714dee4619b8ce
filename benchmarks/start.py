"""How soon a guest is in: by a link on a slow phone, and in a terminal.

    python -m benchmarks.start [--beside VENV] [--runs N] [--only terminal|tab]

Chromium slows only the page's own thread, so work moved to another would seem free. Each visit is
therefore made again at full speed, and the time of every thread of the browser is added up.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, suppress

import psutil

from benchmarks.probe import Terminal, first_screen_ms
from tests.support.browser import INSECURE_HOST, Browser, Tab
from tests.support.install import Install
from tests.support.web import web_server

PHONE_SLOWNESS = 4
PHONE_NETWORK = {"latency": 30, "downloadThroughput": 20e6 / 8, "uploadThroughput": 20e6 / 8}
SERVER, PASSWORD = "tetris-server", "speed"
SETTLE_SECONDS = 2  # at full speed
# In the page, so that asking costs nothing.
WATCH = """
window.arrival = new Promise((resolve) => {
  const look = setInterval(() => {
    if (!window.twinwell?.screen().includes("★")) return;
    clearInterval(look);
    resolve(performance.now());
  }, 20);
});
"""
BYTES = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"


def first_screen(command):
    terminal = Terminal(command, 80, 24, "xterm")
    try:
        terminal.record(1.5)
    finally:
        terminal.close()
    return first_screen_ms(terminal, 80, 24)


def in_a_terminal(install, server, room):
    client = install.command("tetris-client")
    joining = [client, f"{server.address}/{room}", f"--name={room}", f"--password={PASSWORD}"]
    yield "terminal, the menu, ms", first_screen([client])
    yield "terminal, joining, ms", first_screen([*joining, f"--fingerprint={server.fingerprint}"])


def cpu_seconds(browser):
    seconds = 0
    for process in psutil.Process(browser.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:2])
    return seconds


def visit(browser, link, slowness):
    """Seconds to the room, seconds of all threads until then, and megabytes."""
    with Tab(browser, "about:blank", script=WATCH) as tab:
        if slowness > 1:
            tab.call("Emulation.setCPUThrottlingRate", rate=slowness)
            tab.call("Network.enable")
            tab.call("Network.emulateNetworkConditions", offline=False, **PHONE_NETWORK)
        time.sleep(SETTLE_SECONDS)
        before = cpu_seconds(browser)
        tab.call("Page.navigate", url=link)
        tab.wait_until(lambda: tab.heard("Page.frameNavigated")[1:])
        figures = tab.run("arrival") / 1000, cpu_seconds(browser) - before, tab.run(BYTES) / 1e6
        time.sleep(SETTLE_SECONDS * (1 + slowness))  # the bytecode is stored meanwhile
        return figures


def in_a_tab(_, server, room):
    for slowness in (PHONE_SLOWNESS, 1):
        name = f"{room}-{slowness}"
        link = f"http://{INSECURE_HOST}:{server.port}/{name}?name={name}#password={PASSWORD}"
        with tempfile.TemporaryDirectory() as folder, Browser(folder) as browser:
            for kind in ("first visit", "later visit"):
                seconds, cpu, megabytes = visit(browser, link, slowness)
                if slowness > 1:
                    yield f"{kind}, on the phone, s", seconds
                    yield f"{kind}, MB", megabytes
                else:
                    yield f"{kind}, at full speed, s", seconds
                    yield f"{kind}, all threads, s", cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--beside", metavar="VENV", type=Install, help="another install")
    parser.add_argument("--runs", type=int, default=5, help="each figure is the median of these")
    parser.add_argument("--only", choices=["terminal", "tab"])
    options = parser.parse_args()
    installs = [Install(), *filter(None, [options.beside])]
    ways = {"terminal": in_a_terminal, "tab": in_a_tab}
    figures, bare = defaultdict(lambda: [[] for _ in installs]), []
    with tempfile.TemporaryDirectory() as home, ExitStack() as stack:
        for name in [name for name in os.environ if name.startswith(("XDG_", "PYTHON"))]:
            del os.environ[name]
        os.environ["HOME"] = home
        flags = "--password", PASSWORD
        servers = [
            stack.enter_context(web_server(f"{home}/{n}", *flags, program=each.program(SERVER)))
            for n, each in enumerate(installs)
        ]
        # In turns, so that a slow minute on the machine falls on all alike.
        for run in range(options.runs):
            bare.append(first_screen([sys.executable, "-c", "print('x' * 80); input()"]))
            for way in [ways[options.only]] if options.only else ways.values():
                for n, (install, server) in enumerate(zip(installs, servers, strict=True)):
                    for name, figure in way(install, server, f"run{run}"):
                        figures[name][n].append(figure)
    print(f"{'bare Python, ms':32}{statistics.median(bare):9.2f}")
    for name, runs in figures.items():
        ours, *theirs = map(statistics.median, runs)
        beside = "".join(f"{each:9.2f}{ours / each:7.0%}" if each else "" for each in theirs)
        print(f"{name:32}{ours:9.2f}{beside}")
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()

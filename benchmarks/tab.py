"""Joining by link in Chromium: the wait, the download, and the time from a key to xterm.js.

    python -m benchmarks.tab

The terminal client's first screen is timed in the same run, as the measure of the machine.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections import defaultdict

import psutil

from benchmarks.keys import delayed, idle_rival
from benchmarks.probe import Terminal, replay
from tests.support.browser import Browser, Tab
from tests.support.processes import command
from tests.support.web import web_server

SETTLE_SECONDS = 3
# In the page, so that asking costs nothing. A piece that has moved is the first thing written.
WATCH = """
window.arrival = new Promise((resolve) => {
  const look = setInterval(() => {
    if (!window.twinwell?.screen().includes("★")) return;
    clearInterval(look);
    resolve(performance.now());
  }, 20);
});
window.delays = [];
window.timeKeys = () => {
  const { terminal } = twinwell;
  const write = terminal.write.bind(terminal);
  let pressed;
  addEventListener("keydown", () => { pressed = performance.now(); }, true);
  terminal.write = (text) => {
    if (pressed) delays.push(performance.now() - pressed);
    pressed = null;
    write(text);
  };
};
"""
BYTES = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"


def terminal_first_screen(server):
    terminal = Terminal([command("tetris-client"), f"{server.address}/native"], 80, 24, "xterm")
    try:
        while b"Connecting" not in terminal.output() and b"Room" not in terminal.output():
            terminal.record(0.005)
        cpu = sum(psutil.Process(terminal.pid).cpu_times()[:2])
    finally:
        terminal.close()
    screens = replay(terminal.chunks, 80, 24)
    drawn = (at for at, rows in screens if sum(c.data != " " for r in rows for c in r) >= 40)
    return next(drawn, terminal.chunks[-1][0]) - terminal.launched, cpu


def visit(browser, link):
    """Seconds to the room, seconds of the page's main thread, and megabytes."""
    with Tab(browser, "about:blank", script=WATCH) as tab:
        tab.call("Performance.enable")
        time.sleep(SETTLE_SECONDS)
        tab.call("Page.navigate", url=link)
        tab.wait_until(lambda: tab.heard("Page.frameNavigated")[1:])
        seconds = tab.run("arrival") / 1000
        metrics = tab.call("Performance.getMetrics")["metrics"]
        cpu = next(each["value"] for each in metrics if each["name"] == "ThreadTime")
        time.sleep(SETTLE_SECONDS)  # the bytecode is stored meanwhile
        return seconds, cpu, tab.run(BYTES) / 1e6


def key_delays(browser, server, room, ping_ms, moves):
    with (
        idle_rival(f"{server.address}/{room}"),
        delayed(server.port, ping_ms / 2000) as port,
        Tab(browser, f"http://127.0.0.1:{port}/{room}?name={room}&ready=1", script=WATCH) as tab,
    ):
        tab.wait_for("NEXT")
        tab.wait_for("held keys are on", gone=True)
        tab.run("timeKeys()")
        for move in range(moves):
            tab.send("ArrowRight" if move % 2 else "ArrowLeft")
            time.sleep(0.05)
        return tab.run("delays")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=5, help="each figure is the median of these")
    parser.add_argument("--moves", type=int, default=150)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ["HOME"] = home
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed game has its bytecode
        with web_server(f"{home}/server") as server:
            runs = defaultdict(list)
            for run in range(options.runs):
                runs["terminal"].append((*terminal_first_screen(server), 0))
                with Browser(f"{home}/chromium-{run}") as browser:
                    for kind in ("cold", "warm"):
                        runs[kind].append(visit(browser, f"{server.url}/{kind}{run}?name={kind}"))
            medians = {k: [*map(statistics.median, zip(*v, strict=True))] for k, v in runs.items()}
            print(f"{'':10}{'seconds':>9}{'times':>7}{'thread s':>10}{'times':>7}{'MB':>6}")
            for kind, (seconds, cpu, megabytes) in medians.items():
                times, cpu_times = seconds / medians["terminal"][0], cpu / medians["terminal"][1]
                print(f"{kind:10}{seconds:9.2f}{times:7.1f}{cpu:10.2f}{cpu_times:7.1f}", end="")
                print(f"{megabytes:6.1f}")
            with Browser(f"{home}/chromium-keys") as browser:
                for ping in (0, 300):
                    delays = key_delays(browser, server, f"ping{ping}", ping, options.moves)
                    cuts = statistics.quantiles(delays, n=20)
                    print(f"key to write at {ping} ms ping: {cuts[9]:.1f} ms, p95 {cuts[18]:.1f}")
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()

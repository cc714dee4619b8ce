"""A phone in Chromium: a touch and a gamepad's button beside a key, and the work of a frame.

python -m benchmarks.touch
"""

import argparse
import itertools
import os
import statistics
import tempfile
import time
from collections import Counter

from benchmarks.keys import idle_rival
from tests.support.browser import Browser
from tests.support.phone import GAMEPAD, LEFT, RIGHT, Phone, piece, press_pad
from tests.support.web import web_server

SLOWER = 4
# From the page's first sight of a press until the next write into xterm.js.
STOPWATCH = """
window.delays = [];
let seen = null;
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, () => { seen = performance.now(); }, true);
}
let wasDown = false;
navigator.getGamepads = () => {
  const isDown = Boolean(pad?.buttons.some((each) => each.pressed));
  if (isDown && !wasDown) seen = performance.now();
  wasDown = isDown;
  return [pad];
};
window.startTiming = () => {
  const { terminal } = twinwell;
  const write = terminal.write.bind(terminal);
  terminal.write = (text) => {
    if (seen) delays.push(performance.now() - seen);
    seen = null;
    write(text);
  };
};
"""
PLAY = ("Left", "Turn clockwise", "Right", "Right", "Left", "Turn counter-clockwise")
SCRIPTS = ("FunctionCall", "RunMicrotasks")


def delays(browser, server, turns, moves):
    """The three take turns, so that all meet the same machine."""
    with (
        idle_rival(f"{server.address}/delays"),
        Phone(browser, f"{server.url}/delays?name=ann&ready=1", script=GAMEPAD + STOPWATCH) as ann,
    ):
        ann.wait_for("NEXT")
        piece(ann)
        ann.run("startTiming(); plugIn()")
        found = {"key": [], "touch": [], "pad": []}
        for turn, source in itertools.product(range(turns + 1), found):
            if source == "touch":
                ann.tap((200, 200))
                places = ann.button("Left"), ann.button("Right")
            for move in range(moves + 2):
                if source == "key":
                    ann.send(("ArrowLeft", "ArrowRight")[move % 2])
                elif source == "touch":
                    ann.tap(places[move % 2])
                else:
                    press_pad(ann, (LEFT, RIGHT)[move % 2])
                time.sleep(0.05)
                if move == 1:  # the page has been laid out anew for this source
                    time.sleep(0.3)
                    ann.run("delays.length = 0")
            found[source] += ann.run("delays") if turn else []  # the first only warms caches
        return found


def traced_duel(browser, server, room, seconds):
    """The events of the page's thread, in a duel with a bot in which we press six a second."""
    with Phone(browser, f"{server.url}/{room}?name={room}") as ann:
        ann.wait_for("★")
        ann.tap("Add bot")
        ann.tap("Add")
        ann.wait_for("Bot 3")
        ann.tap("Ready")
        piece(ann)
        places = [ann.button(name) for name in PLAY * 2 + ("Hard drop",)]
        ann.call("Emulation.setCPUThrottlingRate", rate=SLOWER)
        ann.call("Tracing.start", categories="-*,devtools.timeline,v8.execute,toplevel")
        began = time.monotonic()
        for count, place in enumerate(itertools.cycle(places), 1):
            if count > 6 * seconds:
                break
            ann.tap(place)
            time.sleep(max(0, began + count / 6 - time.monotonic()))
        assert "NEXT" in ann.text, "the round ended early"
        ann.call("Tracing.end")
        ann.wait_until(lambda: ann.heard("Tracing.tracingComplete"))
        events = [each for part in ann.heard("Tracing.dataCollected") for each in part["value"]]
    calls = Counter((x["pid"], x["tid"]) for x in events if x["name"] == "FunctionCall")
    [(thread, _)] = calls.most_common(1)
    return sorted(
        (x for x in events if (x["pid"], x["tid"]) == thread and "dur" in x), key=lambda x: x["ts"]
    )


def work_by_frame(events):
    """Milliseconds from one painting to the next: our code, xterm.js's, and the whole thread's."""
    frames, work, busy_until = [], Counter(), Counter()
    for event in events:
        kind = "thread" if event["name"].endswith("RunTask") else ""
        kind = "script" if event["name"] in SCRIPTS else kind
        if kind and event["ts"] >= busy_until[kind]:  # or it is within one that was counted
            busy_until[kind] = event["ts"] + event["dur"]
            theirs = "xterm" in event.get("args", {}).get("data", {}).get("url", "")
            if kind == "script":
                work["with xterm.js"] += event["dur"] / 1000
                work["ours"] += 0 if theirs else event["dur"] / 1000
            else:
                work["whole thread"] += event["dur"] / 1000
        if event["name"] == "Commit" and work:
            frames.append(work)
            work = Counter()
    return frames


def spread(values):
    cuts = statistics.quantiles(values, n=20)
    return f"median {cuts[9]:5.2f} ms, p95 {cuts[18]:5.2f} ms, of {len(values)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--moves", type=int, default=50, help="by each source, in each run")
    parser.add_argument("--seconds", type=int, default=15, help="of each duel")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ["HOME"] = home
        with web_server(f"{home}/server") as server, Browser(f"{home}/chromium") as browser:
            found = delays(browser, server, options.runs, options.moves)
            for source, values in found.items():
                times = statistics.mean(values) / statistics.mean(found["key"])
                medians = statistics.median(values) / statistics.median(found["key"])
                print(f"{source:6}to write: {spread(values)}; ", end="")
                print(f"{medians:.2f} times a key's median, {times:.2f} its mean")
            frames = [
                frame
                for run in range(options.runs)
                for frame in work_by_frame(traced_duel(browser, server, f"d{run}", options.seconds))
            ]
            for kind in ("ours", "with xterm.js", "whole thread"):
                work = spread([frame[kind] for frame in frames])
                print(f"a frame, {SLOWER} times slower, {kind:14}{work}")
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()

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
from twinwell_engine import FPS

DUELS = ((1, False), (4, False), (4, True))  # how many times slower, and whether xterm.js paints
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


def traced_duel(browser, server, room, seconds, slower, painting):
    """The page's calls of scripts, in a duel with a bot in which we press six a second."""
    with Phone(browser, f"{server.url}/{room}?name={room}") as ann:
        ann.wait_for("★")
        ann.tap("Add bot", "Add")
        ann.wait_for("Bot 3")
        ann.tap("Ready")
        piece(ann)
        places = [ann.button(name) for name in PLAY * 2 + ("Hard drop",)]
        if not painting:  # xterm.js still reads every frame, but draws nothing that is out of sight
            ann.run("twinwell.terminal.element.style.translate = '0 -9999px'")
        ann.call("Emulation.setCPUThrottlingRate", rate=slower)
        ann.call("Tracing.start", categories="-*,devtools.timeline")
        began, presses = time.monotonic(), itertools.cycle(places)
        while (now := time.monotonic() - began) < seconds:
            ann.tap(next(presses))
            time.sleep(max(0, began + now + 1 / 6 - time.monotonic()))
        assert "NEXT" in ann.text, "the round ended early"
        ann.call("Tracing.end")
        ann.wait_until(lambda: ann.heard("Tracing.tracingComplete"))
        events = [each for part in ann.heard("Tracing.dataCollected") for each in part["value"]]
    calls = [each for each in events if each["name"] == "FunctionCall" and "dur" in each]
    return sorted(calls, key=lambda call: call["ts"])


def work_by_frame(calls, *, ours):
    """Milliseconds begun in each sixtieth of a second that has any: our own, or xterm.js's."""
    work, busy_until = Counter(), 0
    for call in calls:
        if call["ts"] >= busy_until:  # or it is within one that was counted
            busy_until = call["ts"] + call["dur"]
            if ("xterm" not in call["args"]["data"].get("url", "")) == ours:
                work[call["ts"] * FPS // 10**6] += call["dur"] / 1000
    return list(work.values())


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
            rooms = map(str, itertools.count())
            for slower, painting in DUELS:
                duels = [
                    traced_duel(browser, server, f"d{room}", options.seconds, slower, painting)
                    for room in itertools.islice(rooms, options.runs)
                ]
                print(f"a frame at 1/{slower} speed, painting {'on' if painting else 'off'}")
                for whose in ("ours", "xterm.js") if painting else ("ours",):
                    work = [work_by_frame(calls, ours=whose == "ours") for calls in duels]
                    print(f"  {whose:10}{spread([*itertools.chain(*work)])}")
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()

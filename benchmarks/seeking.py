"""How long the replay viewer takes to load a ten-minute duel, and to seek anywhere in it.

    python -m benchmarks.seeking

Two bots play at 2.5 pieces a second. To last the ten minutes they play under steady gravity with
no growth in attacks, and start again with the next seed if one tops out early.
"""

import itertools
import statistics
import time
from random import Random

from tests.support.replays import bot_duel
from twinwell_client.replays.timeline import Timeline
from twinwell_engine import FPS
from twinwell_protocol.replay import decode_replay, encode_replay

RULES = "gravity=steady,margin_seconds=0,attack=lines,garbage_cap=1"
FRAMES = 10 * 60 * FPS
SEEKS = 1000


def milliseconds(act):
    started = time.perf_counter()
    act()
    return 1000 * (time.perf_counter() - started)


def main():
    duels = (bot_duel(RULES, seed, (7, 7), (2.5, 2.5), most_frames=FRAMES) for seed in range(20))
    file = encode_replay(next(duel for duel in duels if duel.frames == FRAMES))
    print(f"file: {len(file) / 20:.0f} bytes a player-minute")
    print(f"loading: {milliseconds(lambda: Timeline(decode_replay(file))):.0f} ms")
    timeline = Timeline(decode_replay(file))
    frames = itertools.chain([FRAMES, 0], Random(1).choices(range(FRAMES), k=SEEKS))
    times = [milliseconds(lambda frame=frame: timeline.seek(frame)) for frame in frames]
    print(f"seeking: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


if __name__ == "__main__":
    main()

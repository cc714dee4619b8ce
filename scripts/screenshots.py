"""Regenerate docs/images.

    .venv/bin/python -m scripts.screenshots

Whole clients play real rounds on the real server, in virtual time and with bots at their keys, so
the pictures are the same every time. kitty shows each screen under Xvfb, and is photographed.
A phone's are shown in the page. Needs kitty, Xvfb, xdotool, Chromium and ImageMagick.
"""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from scripts.phone_projector import grid_at, phone_projector, project
from tests.support.fingers import use_a_finger
from tests.support.phone import SIZES
from tests.support.processes import wait_until
from tests.support.rooms import world_in
from tests.support.terminal import DOWN, ENTER, ESCAPE, TAB
from tests.support.whole_client import WholeClient
from twinwell_client.bot.levels import LEVELS, LevelBrain
from twinwell_client.bot.pilot import Pilot
from twinwell_client.cells.painter import Painter
from twinwell_engine import FPS
from twinwell_protocol import messages as m

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SMALL, MEDIUM = (80, 24), (120, 35)
NAMES = ("ada", "bob", "cyd", "dee", "eli", "fay", "gus", "hal")
ANIMATION_SECONDS, ANIMATION_RATE, ANIMATION_BYTES = 12, 10, 1_000_000
# It shows each file that it is told of, and says when kitty has read all of it.
PROJECTOR = r"""stty -echo raw; while read -r frame <"$0"; do
    cat "$frame"; printf '\033[c'; read -rd c; sleep 0.15; touch "$frame.shown"; done"""


def seat_bot(client, level):
    pilot, brain = Pilot(LEVELS[level].pieces_per_second), LevelBrain(LEVELS[level], level)

    def play():
        live, now = client.session.round, client.now
        if live and live.playing and not live.standing_still(now):
            live.advance(now)
            if view := pilot.question(live.well):
                pilot.answer(live.well, view, brain(view))
            for action in pilot.actions(live.well):
                live.act(action, now)
        client.world.at(client.world.now + 1 / FPS, play)

    play()


def whole_client(world, folder, *arguments, size):
    client = WholeClient(world, folder, *arguments, "--name=ada", size=size, depth="truecolor")
    client.window.held_keys = True
    client.wait(0.5)
    return client


def screen_of(client):
    client.shell.refresh()
    window = client.window
    return (window.width, window.height), Painter().paint(window.picture.rows)


def round_of(folder, levels, size, before=lambda *clients: None):
    """Yields the first player's client through a round, ten times a second, and at its result."""
    with world_in(folder / "server", seed=3) as world:
        ada = whole_client(world, folder / "ada", "server", size=size)
        rivals = [world.client(name, delay=0.01) for name in NAMES[1 : len(levels)]]
        before(ada, *rivals)
        for client, level in zip([ada, *rivals], levels, strict=True):
            seat_bot(client, level)
            client.session.send(m.SetReady(True))
        ada.wait_until(lambda: ada.session.round and ada.session.round.own)
        ada.session.chat.clear()  # it holds only the players' arrivals
        while not ada.session.round.result:
            ada.wait(1 / ANIMATION_RATE)
            yield ada
        rivals[0].session.send(m.Say("gg, one more?"))
        ada.wait(4)
        yield ada


def just_attacked(client, lines, after_seconds):
    track = client.session.round.own.track
    frame, sent = track.attacks[-1] if track.attacks else (0, 0)
    return sent >= lines and frame > after_seconds * FPS and track.well.frame - frame > FPS / 5


def scenes(folder):
    """The stills by name, and the frames of the animation."""
    stills = {}
    for ada in round_of(folder / "duel", [9, 8], SMALL):
        if "duel" not in stills and just_attacked(ada, 4, after_seconds=15):
            stills["duel"] = screen_of(ada)
        stills["result"] = screen_of(ada)
    ada.send(ESCAPE)
    stills["room"] = screen_of(ada)
    *frames, _ = map(screen_of, round_of(folder / "animation", [9, 8], MEDIUM))
    for ada in round_of(folder / "crowd", [9, 8, 7, 6, 5, 6, 4, 3], MEDIUM):
        if just_attacked(ada, 4, after_seconds=20):
            stills["crowd"] = screen_of(ada)
            break
    with world_in(folder / "menus") as world:
        ada = whole_client(world, folder / "home", size=SMALL)
        ada.wait(8)
        stills["home"] = screen_of(ada)
        ada.send(DOWN * 5, ENTER, DOWN, TAB, " ")
        ada.wait(1)
        stills["settings"] = screen_of(ada)
    return stills, frames[-ANIMATION_SECONDS * ANIMATION_RATE :]


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def photograph(screens, pictures, font_size=13):
    """Screens of one size."""
    columns, rows = screens[0][0]
    size = [f"initial_window_width={columns}c", f"initial_window_height={rows}c"]
    look = [f"font_size={font_size}", "window_padding_width=8", "background=#14161f"]
    fixed = ["remember_window_size=no", "update_check_interval=0"]
    options = [f"--override={option}" for option in size + look + fixed]
    with tempfile.TemporaryDirectory() as folder:
        os.mkfifo(queue := Path(folder, "queue"))
        with running("kitty", "--config=NONE", *options, "bash", "-c", PROJECTOR, queue):
            # The first is shown twice, as kitty is slow to draw at first.
            shots = zip([screens[0], *screens], [pictures[0], *pictures], strict=True)
            for number, ((_, text), picture) in enumerate(shots):
                (frame := Path(folder, str(number))).write_text(f"\x1b[?25l\x1b[?7l{text}")
                queue.write_text(f"{frame}\n")
                wait_until(frame.with_suffix(".shown").exists, "kitty")
                search = ["xdotool", "search", "--sync", "--onlyvisible", "--class", "kitty"]
                window = subprocess.check_output(search).split()[-1]
                subprocess.run(["import", "-window", window, "-strip", picture], check=True)


def animate(frames, folder):
    pictures = [folder / f"frame-{number:03}.png" for number in range(len(frames))]
    photograph(frames, pictures, font_size=9)
    animation = IMAGES / "round.gif"
    timing = ["-delay", str(100 // ANIMATION_RATE), *pictures[:-1], "-delay", "200", pictures[-1]]
    subprocess.run(["convert", *timing, "+dither", "-layers", "Optimize", animation], check=True)
    assert animation.stat().st_size < ANIMATION_BYTES, "shorten the animation"


def photograph_a_phone(folder):
    room, duel, result = pictures = [folder / f"phone-{number}.png" for number in range(3)]

    def in_the_room(ada, bob):
        use_a_finger(ada)
        ada.wait(1)
        bob.send(m.Say("ready when you are"))
        bob.send(m.SetReady(True))
        ada.wait(1)
        project(phone, ada, room)

    with phone_projector(folder / "projector") as phone:
        grid = grid_at(phone, SIZES["large phone"][0])
        for ada in round_of(folder / "phone", [9, 8], grid, in_the_room):
            if not duel.exists() and just_attacked(ada, 4, after_seconds=15):
                project(phone, ada, duel)
        project(phone, ada, result)
    frame = ["-resize", "35%", "-bordercolor", "#454c68", "-border", "3", "+append", "-strip"]
    subprocess.run(["convert", *pictures, *frame, IMAGES / "phone.png"], check=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        photograph_a_phone(Path(folder))
        stills, frames = scenes(Path(folder))
        screen = ["-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
        with running("Xvfb", "-displayfd", "1", *screen, stdout=subprocess.PIPE) as display:
            os.environ |= {"HOME": folder, "XDG_RUNTIME_DIR": folder, "LIBGL_ALWAYS_SOFTWARE": "1"}
            os.environ |= {"DISPLAY": f":{int(display.stdout.readline())}", "LANG": "C.UTF-8"}
            for name, still in stills.items():
                photograph([still], [IMAGES / f"{name}.png"])
            animate(frames, Path(folder))


if __name__ == "__main__":
    main()

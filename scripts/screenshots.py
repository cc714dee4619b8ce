"""Regenerate docs/images from the real client.

    .venv/bin/python -m scripts.screenshots

The client plays real rounds on a pty; what it wrote is then shown by kitty under Xvfb, and
photographed. Needs kitty, Xvfb, xdotool and ImageMagick.
"""

import os
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.processes import Server, command, wait_until
from tests.support.terminal import DOWN, ENTER, TAB, Terminal
from tests.support.typist import Typist, header_of_round, wait_for_play, wells_on
from twinwell_client.drawing.theme import Theme
from twinwell_engine import Stack

IMAGES = Path(__file__).parents[1] / "docs" / "images"
FOCUS_OUT = "\x1b[O"
TRUECOLOR = {"COLORTERM": "truecolor"}
KINDS = {
    bytes(
        map(int, Theme("night", "truecolor").block(kind, 1)[0][1].background.split(";")[2:])
    ).hex(): kind
    for kind in "IOTSZJLG"
}


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def photograph(name, output, folder):
    recording, shown = Path(folder, f"{name}.output"), Path(folder, f"{name}.shown")
    recording.write_bytes(output)
    size = ["initial_window_width=80c", "initial_window_height=24c", "remember_window_size=no"]
    look = [
        "font_size=13",
        "window_padding_width=8",
        "background=#14161f",
        "update_check_interval=0",
    ]
    script = 'stty -echo; cat "$0"; sleep 1; touch "$1"; sleep 30'
    options = [f"--override={option}" for option in size + look]
    with running("kitty", "--config=NONE", *options, "sh", "-c", script, recording, shown):
        wait_until(shown.exists, "kitty")
        window = subprocess.check_output(["xdotool", "search", "--onlyvisible", "--class", "kitty"])
        picture = IMAGES / f"{name}.png"
        subprocess.run(["import", "-window", window.split()[-1], "-strip", picture], check=True)


def play(folder, levels, pieces):
    """Returns what the screen showed in the round, and after it."""
    with ExitStack() as stack:
        server = stack.enter_context(Server(folder))
        ada = stack.enter_context(Terminal(server.address, "--name=ada", env=TRUECOLOR, kitty=True))
        ada.wait_for("Tab chat")
        for level in levels:
            stack.enter_context(running(command("tetris-bot"), server.address, f"--level={level}"))
            ada.wait_for(f"Bot {level} joined")
        ada.wait_until(lambda: ada.text.count("● ready") == len(levels))
        ada.send(ENTER)
        wait_for_play(ada, len(levels))
        typist = Typist(ada, header_of_round(server).tracks()[0].well, level=8)
        during = None
        for count in range(20 * pieces):
            events = typist.type_next()
            ada.send(FOCUS_OUT)  # lets go of every key
            time.sleep(0.45)  # a person's pace
            if count > pieces and any(getattr(event, "attack", 0) >= 4 for event in events):
                during = during or bytes(ada.output)
            if "YOU" in ada.text or (during and len(levels) > 1):
                break
            # The real well gets garbage, so it is read back from the screen.
            rows = wells_on(ada, len(levels), lambda cell, _: KINDS.get(cell.bg, "."))[0][:17]
            typist.well.stack = Stack(40, rows)
            typist.well.spawn(typist.well.piece.kind)
        if len(levels) == 1:
            ada.wait_for("Saved", "play again")
        assert during, "the round ended before a big attack; try again"
        return during, bytes(ada.output)


def menus():
    with Terminal("--name=ada", env=TRUECOLOR, kitty=True) as game:
        game.wait_for("Host a game", "? help")
        home = bytes(game.output)
        game.send(DOWN * 5, ENTER, DOWN, TAB, "  ")
        game.wait_for("Tab settings")
        game.wait_until(lambda: KINDS.get(game.cells[20][56].bg), "two pieces")
        return home, bytes(game.output)


def main():
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ |= {"HOME": folder, "XDG_RUNTIME_DIR": folder, "LIBGL_ALWAYS_SOFTWARE": "1"}
        shots = dict(zip(("home", "settings"), menus(), strict=True))
        shots["duel"], shots["result"] = play(f"{folder}/duel", [6], 25)
        shots["crowd"], _ = play(f"{folder}/crowd", [1, 2, 3, 4, 5, 6], 25)
        screen = ["-screen", "0", "1200x800x24", "-nolisten", "tcp", "-noreset"]
        with running("Xvfb", "-displayfd", "1", *screen, stdout=subprocess.PIPE) as display:
            os.environ |= {"DISPLAY": f":{int(display.stdout.readline())}", "LANG": "C.UTF-8"}
            for name, output in shots.items():
                photograph(name, output, folder)


if __name__ == "__main__":
    main()

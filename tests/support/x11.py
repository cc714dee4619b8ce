"""An X server of our own, with real terminals on it and real keys to press."""

import os
import shlex
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.support.processes import command
from tests.support.recorded_screen import RecordedScreen

NEEDED = ("Xvfb", "xterm", "xdotool", "setxkbmap", "tmux", "script")
_QUIET = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Display:
    def __init__(self):
        flags = ["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
        self.server = subprocess.Popen(["Xvfb", *flags], stdout=subprocess.PIPE, **_QUIET)
        self.name = f":{int(self.server.stdout.readline())}"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.server.terminate()
        self.server.wait()
        self.server.stdout.close()

    def run(self, *words):
        environment = {**os.environ, "DISPLAY": self.name}
        subprocess.run(list(map(str, words)), env=environment, check=True, timeout=30)

    def xdotool(self, *words):
        self.run("xdotool", *words)

    @contextmanager
    def xterm(self, folder, *arguments, tmux=False, env=None):
        """With no window manager, keys go to the window under the pointer."""
        screen = RecordedScreen(folder / "screen", (80, 24))
        client = shlex.join([command("tetris-client"), *map(str, arguments)])
        words = ["script", "-qfc", f"exec {client}", str(screen.path)]
        in_tmux = ["tmux", "-S", str(folder / "tmux"), "-f", str(folder / "tmux.conf")]
        (folder / "tmux.conf").write_text("set -g status off\nset -g focus-events on\n")
        options = ["-xrm", "*metaSendsEscape: true", "-geometry", "80x24+0+0"]
        settings = {"DISPLAY": self.name, "LC_ALL": "C.UTF-8", "NO_COLOR": "1", "SHELL": "/bin/sh"}
        environment = {**os.environ, **settings, **(env or {})}
        environment.pop("TMUX", None)
        self.xdotool("mousemove", 50, 50)
        window = psutil.Popen(
            ["xterm", *options, "-e", *[*in_tmux, "new"] * tmux, *words], env=environment, **_QUIET
        )
        try:
            yield screen
        finally:
            roots = [window]
            if tmux:  # its server is no child of the window, and `script` outlives a hang-up
                ask = [*in_tmux, "display-message", "-p", "#{pid}"]
                found = subprocess.run(ask, stdout=subprocess.PIPE, check=False, **_QUIET).stdout
                roots += [psutil.Process(int(pid)) for pid in found.split()]
            for process in [each for root in roots for each in (*root.children(True), root)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            window.wait()

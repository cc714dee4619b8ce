"""Adds a release's set of stored files, by playing an evening with an install of it.

    python -m tests.stored.make VENV tests/stored/VERSION

First extend the evening with whatever the release newly stores. `shown.json` is what the release
itself shows of the files when it opens them again. Never make a set again, nor edit one.

`0.1.0` is from commit bfdb180, `0.2.0` from ae82bb6, and `0.3.0` from the commit that added it.
`schema-2` is the database of `0.1.0`, to which the code of ae82bb6 applied its second migration
and added a player key. The certificates last a century, and their keys and passwords have only
ever served tests on loopback.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.stored import reading
from tests.stored.reading import LAPTOP, PHONE, ROOM_PASSWORD, Visitor, beat_bob, folders, secret_in
from tests.support.browser import INSECURE_HOST, Browser, Tab
from tests.support.by_sight import choose, drop_until, leave
from tests.support.daily import entry
from tests.support.install import Install
from tests.support.terminal import ENTER
from tests.support.web import next_line, stand_in_cdn
from twinwell_protocol import messages as m
from twinwell_protocol.daily import day_at

# None is at its default. A release warns of those that it does not have, and leaves them out.
EVERY_SETTING = """
handling = { das_ms = 117, arr_ms = 17, das_cut_ms = 50, direction_resets_das = false,\
 soft_drop_factor = 20, soft_drop_first = true, initial_turn = true, initial_hold = true,\
 drop_guard = false, key_poll = false, win32_input = false }
display = { theme = "day", colors = "none", characters = "unicode", ghost = false,\
 effects = false, large_wells = false, hide_secrets = true }
sound = { volume = 0 }
replays = { keep_megabytes = 7 }
keys = { preset = "wasd", left = ["m", "f5"], hold = [] }
rooms = { rules = "league" }
touch = { scheme = "gestures", left_handed = true, button_size = "large", vibrate = false }
pad = { dead_zone = 25, hold = ["rs"] }
"""
KEPT_SETTINGS = '{"handling":{"das_ms":117}}'
EVERY_OPTION = m.RoomOptions(
    {"previews": 2, "hold": False},
    seats=5,
    first_to=7,
    teams=True,
    pause=False,
    auto_handicap=True,
    unlisted=True,
    rounds=3,
    seeding="random",
    call_seconds=300,
    win_by=2,
)
# Through private modules, since the screens would need well played games and a server on the LAN.
HOST_AND_TRAIN = """
import sys
from pathlib import Path
from twinwell_client.profile import Profile, bests, coaching, daily_runs, following, hosting
from twinwell_client.profile import results
folder = Path(sys.argv[1])
way = hosting.Hosting(1, "internet", "tunnel", False, 4242)
hosting.save(Profile(folder, folder / "unused"), way, hosting.ServerPassword("plum", chosen=True))
sprint = results.Result(1_790_000_000, 3600, 102, 9, 5400, splits=(900, 1800, 2700, 3600))
results.record(folder / "results.json", "sprint", sprint)
bests.submit(folder / "bests.json", "sprint", 3600, lower_is_better=True)
run = daily_runs.DailyRun(int(sys.argv[2]), 900, (450, 900), bytes.fromhex(sys.argv[3]), "Zoë")
daily_runs.submit(folder / "daily.json", run)
studied = coaching.Studied(1_790_000_000, 7, 40, {"holes": (2, 1.5)}, (coaching.Card(12, 2, 1),))
coaching.add(folder / "coaching.json", studied)
[identity], kept = folder.glob("identities/*"), sys.argv[4]
following.Agreement(identity, folder / "unused").settle(kept, following.from_kept(kept))
"""
DUMP_TAB = """
new Promise((resolve) => {
  indexedDB.open("/profile").onsuccess = ({ target: { result } }) => {
    result.transaction("files").objectStore("files").getAll().onsuccess = ({ target }) => resolve({
      version: result.version,
      records: target.result.map((each) => ({ ...each, data: each.data.toBase64() })),
      localStorage: { ...localStorage },
    });
  };
})
"""


def play_alone(install, home):
    with install.client("--solo", "marathon", "--name=Zoë", **folders(home)) as client:
        drop_until(client, "GAME OVER")
        leave(client)


def change_settings(install, home):
    typed, config = home / "typed.toml", home / "config/twinwell/config.toml"
    typed.write_text(EVERY_SETTING)
    config.parent.mkdir(parents=True, exist_ok=True)
    script = '"$0" --show-config --config "$1" >"$2"'
    subprocess.run(
        ["sh", "-c", script, install.command("tetris-client"), typed, config], check=True
    )
    typed.unlink()
    with install.client(**folders(home)) as client:
        choose(client, "Settings")
        choose(client, "Name")
        client.wait_for("What others see")
        client.send("\x15Zoë", ENTER)  # Ctrl-U clears the login name
        client.wait_until(lambda: "Zoë" in config.read_text(), "the save")
        leave(client)


def lose_to_a_bot(install, server, home, name):
    address = f"{server.address}/pit"
    with install.client(address, "--ready", f"--name={name}", **folders(home / name)) as client:
        client.wait_for("Room pit")
        install.output("tetris-bot", address, "--level=8", "--pps=12", "--rounds=1")
        client.wait_for("Saved")
        leave(client)


def play_in_a_tab(install, server, home):
    password = json.loads((home / "server/password.json").read_text())["text"]
    link = f"http://{INSECURE_HOST}:{server.port}/nook?name=tabby&ready=1#password={password}"
    bobs = f"{server.address}/nook", "--ready", "--name=bob"
    with tempfile.TemporaryDirectory() as folder, Browser(folder) as browser:
        tab = Tab(browser, link)
        tab.wait_for("Room nook")
        tab.send("k", "Enter")
        tab.wait_until(lambda: "player-key" in str(tab.run(DUMP_TAB)), "the key")
        tab.send("Escape")
        with install.client(*bobs, **folders(home / "bob")) as bob:
            bob.wait_for("NEXT")
            drop_until(bob, "YOU LOSE")
            tab.wait_for("YOU WIN", "Saved")
            leave(bob)
        tab.wait_until(lambda: "Join a game" in tab.text or press(tab, "Escape"), "home")
        choose_in(tab, "Solo")
        tab.wait_for("Join a game", gone=True)
        choose_in(tab, "more…", first="sprint")
        tab.wait_for("sprint", gone=True)
        tab.send("Enter")  # marathon
        tab.wait_until(lambda: "GAME OVER" in tab.text or press(tab, " "), "the end")
        tab.wait_until(lambda: "Join a game" in tab.text or press(tab, "Escape"), "home")
        choose_in(tab, "Settings", first="Solo")
        tab.wait_for("DAS")
        choose_in(tab, "DAS", first="Name", key="ArrowRight")
        tab.wait_until(lambda: "config.toml" in str(tab.run(DUMP_TAB)), "the save")
        return tab.run(DUMP_TAB)


def press(tab, key):
    tab.send(key)
    time.sleep(0.3)  # for it to show, before it is pressed again


def choose_in(tab, label, first="Join a game", key="Enter"):
    text = tab.text
    tab.send(*["ArrowDown"] * text.count("\n", text.index(first), text.index(label)), key)


def run_the_den(install, server, home):
    """Its options, its password, a handicap, a team, a mute and bans."""
    with (
        Visitor(server, "Zoë", secret_in(home)) as zoe,
        Visitor(server, "bob", secret_in(home / "bob")) as bob,
        Visitor(server, "eve", b"eve") as eve,
        Visitor(server, "mallory", b"mallory") as mallory,
    ):
        for each in (zoe, bob, eve, mallory):
            each.ask(m.Join("den"), m.RoomView)
        zoe.send(m.Configure(EVERY_OPTION, ROOM_PASSWORD))
        zoe.send(m.SetHandicap(bob.welcome.member, 150, 2))
        zoe.send(m.SetTeam(bob.welcome.member, 3))
        zoe.send(m.Mute(bob.welcome.member))
        zoe.ask(m.Kick(eve.welcome.member, ban=True), m.Bans)
        zoe.ask(m.SaveOptions("every option", EVERY_OPTION), m.SavedOptions)
        zoe.ask(m.SaveOptions("cup", m.RoomOptions(tournament="points")), m.SavedOptions)
    for who in ("mallory", "192.0.2.7"):
        install.output("tetris-server", "--data-dir", server.data_dir, "--ban", who)


def run_an_evening(install, server, home):
    run_the_den(install, server, home)
    os.environ.update(folders(home))
    key = install.output("tetris-client", server.address, "--show-player-key").strip()
    with Visitor(server, "Zoë", PHONE, player_key=key):
        pass
    beat_bob(install, server, home, "final", "--format=knockout", "--first-to=1")
    lock = f"--room-password={ROOM_PASSWORD}"
    beat_bob(install, server, home, "cup", "--format=round-robin", "--first-to=2", lock)
    install.output("tetris-server", "--data-dir", server.data_dir, "--new-season", "Winter")
    run = entry(day_at(time.time()))
    with Visitor(server, "Zoë", secret_in(home)) as zoe:
        zoe.ask(run, m.DailyPlace)
        zoe.ask(m.KeepSettings(KEPT_SETTINGS), m.KeptSettings)
    with Visitor(server, "bob", LAPTOP) as laptop:
        laptop.ask(m.Claim(), m.ClaimState)
    words = home / "data/twinwell", run.day, run.run.hex(), KEPT_SETTINGS
    install.output("python", "-c", HOST_AND_TRAIN, *words)


def write_json(path, data):
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def make(install, home, web_files):
    play_alone(install, home)
    flags = ["--web", "--web-files", web_files] if web_files else []
    with install.server(home / "server", *flags) as server:
        beat_bob(install, server, home, "den")
        lose_to_a_bot(install, server, home, "cy")
        install.output("tetris-server", "--data-dir", server.data_dir, "--release", "cy")
        if web_files:
            next_line(server, "in a browser: ")
            write_json(home / "tab.json", play_in_a_tab(install, server, home))
            run_an_evening(install, server, home)
        server.process.terminate()
        server.process.wait()
    change_settings(install, home)
    for spare in ("cy", "bob/data/twinwell/replays"):  # bob stays, to play again
        shutil.rmtree(home / spare)


def show(install, home):
    reading.set_age(home, 0)
    with install.server(home / "server") as server:
        return {
            "settings": reading.read_settings(install, home),
            "replays": reading.read_replays(install, home),
            "server": reading.read_server(server, home),
        }


def fetch_web_files(install, folder):
    if "--web" not in install.output("tetris-server", "--help"):
        return None
    with stand_in_cdn({}) as (cdn, _):
        words = [install.command("tetris-server"), "--fetch-web-files", folder, "--web-cdn", cdn]
        subprocess.run(words, check=True)
    return folder


def main(venv, target):
    install = Install(venv)
    with tempfile.TemporaryDirectory() as scratch:
        web_files = fetch_web_files(install, Path(scratch, "web"))  # with the user's own mirrors
        home = Path(scratch, "set")
        home.mkdir()
        os.environ.update(HOME=scratch, LOGNAME="player", TZ="UTC")
        make(install, home, web_files)
        shutil.copytree(home, target, ignore=shutil.ignore_patterns("*.lock"))
        write_json(Path(target, "shown.json"), show(install, home))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The client in a real tab."""

import inspect
import json
import re

import psutil

from tests.support.replays import GOLDEN, GOLDEN_NAMES, fingerprints, golden
from tests.support.terminal import Terminal
from tests.support.typist import PLAIN, top_out
from twinwell_protocol.replay import decode_replay

SPIES = """
window.sockets = [];
window.sent = window.sounds = 0;
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); sockets.push(this); }
  send(data) { sent++; super.send(data); }
};
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (at) { sounds++; start.call(this, at); };
"""
# A browser does this to a hidden tab, though only after five minutes.
STOPPED_TIMERS = """
const later = setTimeout;
window.setTimeout = (act, delay) => later(act, document.hidden ? 60000 : delay);
"""
READ_SETTINGS = """
try { twinwell.python.FS.readFile("/profile/config.toml", { encoding: "utf8" }) } catch {}
"""
PASTE = """
const clipboardData = new DataTransfer();
clipboardData.setData("text/plain", " é\\x1b[2J!");
document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
"""


def ghost(tab):
    """How many cells lie between the left wall of our well and where the piece will land."""
    found = re.findall(r"^[^│\n]*│([^│\n░]*)░", tab.text, re.MULTILINE)
    return min(len(gap) // 2 for gap in found) if found else None


def wait_for_play(tab):
    tab.wait_for("NEXT")
    tab.wait_for("held keys are on", gone=True)
    tab.wait_until(lambda: ghost(tab) is not None)


def drawn(tab):
    return tab.run("document.querySelector('.xterm-rows').innerText")


def click(tab, label):
    y, x = next((y, row.index(label)) for y, row in enumerate(tab.text.split("\n")) if label in row)
    box = tab.run("document.querySelector('.xterm-screen').getBoundingClientRect().toJSON()")
    columns, rows = size(tab)
    x = box["x"] + (x + 0.5) * box["width"] / columns
    y = box["y"] + (y + 0.5) * box["height"] / rows
    for kind in ("mousePressed", "mouseReleased"):
        tab.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)


def size(tab):
    return tab.run("[twinwell.terminal.cols, twinwell.terminal.rows]")


def go_home(tab):
    tab.send("Escape")
    tab.wait_for("Lobby")
    tab.send("Escape")
    tab.wait_for("versus Tetris for friends")


def choose(tab, label, first="Join a game"):
    text = tab.text
    tab.send(*["ArrowDown"] * text.count("\n", text.index(first), text.index(label)))


def test_a_tab_holds_keys_and_keeps_its_seat_to_the_end_of_a_round_with_a_terminal(join, server):
    # In a larger window the ghost is drawn in colours, which the screen's text lacks.
    ann = join("duel", "ann", "&ready=1", script=SPIES, size=(1100, 560))
    assert ann.run("location.href") == f"{server.page}/duel"
    flags = "--name=bob", "--ready", "--password", server.password
    with Terminal(f"{server.address}/duel", *flags, env=PLAIN) as bob:
        wait_for_play(ann)
        assert ghost(ann) >= 3
        ann.down("ArrowLeft")
        ann.wait_until(lambda: ghost(ann) == 0)
        # The focus goes with the key still down, so the next piece must stay where it comes.
        ann.run("document.activeElement.blur(); twinwell.terminal.focus()")
        ann.send(" ")
        clock = re.search(r"\d:\d\d", ann.text)[0]
        ann.wait_for(clock, gone=True)
        assert ghost(ann) >= 3
        assert ann.run("sounds") > 0

        ann.run("sockets[0].close()")
        ann.wait_until(lambda: server.log.count("ann is back") == 1)
        assert ann.reload(), "it should have asked first"
        ann.wait_for("NEXT", "bob")
        assert server.log.count("ann is back") == 2
        bob.wait_for("aiting", gone=True)
        top_out(bob, "YOU LOSE")
        ann.wait_for("YOU WIN", "rating 1500 → ")
        assert "ann-2" not in bob.text


def test_an_input_method_a_paste_and_a_click_arrive_and_the_screen_follows_the_window(join):
    tab = join("chat", "cy")
    tab.send("Tab")
    tab.call("Input.imeSetComposition", text="にほ", selectionStart=2, selectionEnd=2)
    tab.call("Input.insertText", text="日本")
    tab.wait_for("> 日本")
    tab.run(PASTE)
    tab.send("a", code="KeyQ")
    tab.call("Input.insertText", text="ô")  # as after a dead key
    tab.send("Enter")
    tab.wait_until(lambda: "cy: 日本 é!aô" in drawn(tab))
    click(tab, "Esc close")
    tab.wait_for("Esc close", gone=True)

    columns, rows = size(tab)
    tab.resize(1650, 1050, zoom=1.5)
    tab.wait_until(lambda: size(tab)[0] > 1.4 * columns and tab.text.count("\n") > 1.4 * rows)
    tab.resize(500, 400)
    tab.wait_until(lambda: 80 <= size(tab)[0] < columns and size(tab)[1] >= 24)


def test_settings_outlast_a_reload_and_reach_another_tab_and_a_hidden_tab_stays(join):
    hidden = join("den", "gus", script=SPIES + STOPPED_TIMERS)
    tab = join("nook", "hal", window=False)
    hidden.wait_until(lambda: hidden.run("document.hidden"))
    sent = hidden.run("sent")
    tab.send("s")
    tab.wait_for("SDF")
    choose(tab, "SDF", first="Name")
    tab.send("ArrowRight", "ArrowRight")
    hidden.wait_until(lambda: "soft_drop_factor = 8" in str(hidden.run(READ_SETTINGS)))
    assert not tab.reload(), "there was no round to ask about"
    tab.wait_for("Room nook", "★ hal ")
    tab.send("s")
    tab.wait_until(lambda: re.search(r"SDF +8x", tab.text))
    hidden.wait_until(lambda: hidden.run("sent") >= sent + 3, "three pings")
    assert hidden.run("document.hidden && sockets.length") == 1


def test_the_server_starts_a_bot_for_a_tab_and_ends_it_when_the_tab_leaves(join, server):
    tab = join("porch", "ivy")
    go_home(tab)
    assert "Host a game" not in tab.text
    tab.send("Escape")
    choose(tab, "Play a bot")
    tab.send("Enter", "Enter")
    tab.wait_for("NEXT", "Bot 1")
    [bot] = psutil.Process(server.process.pid).children()
    assert server.password not in " ".join(bot.cmdline())
    tab.send("Escape", "Enter")
    tab.wait_until(lambda: not bot.is_running())


def test_the_golden_replays_play_alike_under_wasm_and_one_goes_in_and_out_as_a_file(
    join, browser, tmp_path
):
    tab = join("cinema", "jo")
    for name in GOLDEN_NAMES:
        script = f"""
import json, sys
from twinwell_engine import FPS
from twinwell_protocol.replay import decode_replay, verify
{inspect.getsource(fingerprints)}
verify(replay := decode_replay({(GOLDEN / f"{name}.twr").read_bytes()!r}))
json.dumps([sys.platform, fingerprints(replay)])"""
        answer = json.loads(tab.run(f"twinwell.python.runPython({json.dumps(script)})"))
        assert answer == ["emscripten", json.loads((GOLDEN / f"{name}.json").read_text())]

    def open_file(path):
        asked = len(tab.heard("Page.fileChooserOpened"))
        tab.send("o")
        [chooser] = tab.wait_until(lambda: tab.heard("Page.fileChooserOpened")[asked:])
        tab.call("DOM.setFileInputFiles", files=[str(path)], backendNodeId=chooser["backendNodeId"])

    go_home(tab)
    choose(tab, "Replays")
    tab.send("Enter")
    tab.call("Page.setInterceptFileChooserDialog", enabled=True)
    open_file(GOLDEN / "modern.json")
    tab.wait_for("is not a")
    open_file(GOLDEN / "modern.twr")
    tab.wait_for("playing 1x")
    browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    tab.send("d")
    [saved] = tab.wait_until(lambda: list(tmp_path.glob("*.twr")))
    assert decode_replay(saved.read_bytes()) == golden("modern")

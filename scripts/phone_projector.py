"""Showing a whole client's screen in the real page, on a phone in Chromium."""

import json
from contextlib import contextmanager

import msgspec

from tests.support.browser import Browser
from tests.support.phone import Phone
from tests.support.web import web_server
from twinwell_client.browser.deck import Deck
from twinwell_client.cells.painter import Painter
from twinwell_client.drawing.windows import SNUG_SIZES

# The page is left waiting for a name, so its own client never starts.
TAKE_OVER = """(async () => {
  const folder = document.querySelector("script[type=module]").src;
  const load = (name) => import(new URL(name, folder));
  window.deck = new (await load("deck.js")).Deck(twinwell.terminal);
  window.fit = (await load("fit.js")).fit;
  window.written = (text) => new Promise((resolve) => twinwell.terminal.write(text, resolve));
  document.getElementById("door").hidden = true;
})()"""
SOME_DECK = {"playing": True, "buttons": [], "scheme": "buttons", "size": "medium"}


@contextmanager
def phone_projector(folder):
    with (
        web_server(folder / "server") as server,
        Browser(folder / "chromium") as browser,
        Phone(browser, server.url) as phone,
    ):
        phone.wait_for("Ready.")
        phone.run(TAKE_OVER)
        yield phone


def grid_at(phone, size):
    """Makes it that size in pixels, and returns its columns and rows."""
    phone.resize(*size)
    snug = json.dumps([(scale, *window) for scale, window in SNUG_SIZES.items()])
    phone.run(f"deck.show({json.dumps(SOME_DECK | {'left_handed': False})})")
    phone.run(f"fit(twinwell.terminal, document.getElementById('terminal'), {snug}, true)")
    return phone.grid


def project(phone, client, picture):
    client.shell.refresh()
    text = "\x1b[?25l\x1b[?7l" + Painter().paint(client.window.picture.rows)
    phone.run(f"written({json.dumps(text)})")
    phone.run(f"deck.show({msgspec.json.encode(Deck(client.shell).shown()).decode()})")
    phone.run("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    phone.screenshot(picture)

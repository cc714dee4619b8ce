// A results page's link to a round: fetching its replay, and the way back.

import { lostServer } from "./files.js";
import { note, recall } from "./notes.js";
import { isBusy, tries } from "./retry.js";

const PATH = /^(\/results\/[^/]+\/)round\/\d+(?=\/?$)/;
const TRIES = 8;
const MOST_LETTERS = 300; // of the server's reason

const element = (id) => document.getElementById(id);

// Null at any other path.
export function replayLink(moment) {
  const found = PATH.exec(location.pathname);
  return found && { path: found[0], results: found[1], moment };
}

// Null once the page has said why there is none.
export async function fetchReplay({ path, results }) {
  let response;
  for await (const _ of tries(TRIES)) {
    response = await fetch(`${path}.twr`).catch(lostServer);
    if (!isBusy(response.status)) break;
  }
  if (response.ok) return new Uint8Array(await response.arrayBuffer().catch(lostServer));
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain"); // not a proxy's
  const why = isOurs ? (await response.text()).slice(0, MOST_LETTERS) : `HTTP ${response.status}`;
  element("trouble").textContent = `This replay cannot be shown. ${why}`;
  element("status").replaceChildren(
    Object.assign(document.createElement("a"), { href: results, textContent: "See the results" }),
  );
  element("progress").hidden = true;
  return null;
}

// A browser keeps the addresses in its history from a page, so we note which entries are the game's.
const entryNote = (entry) => `game at ${entry?.key}`;
note("sessionStorage", entryNote(window.navigation?.currentEntry), true);

// To the very page that linked here, where the browser can tell that there is one.
export function leaveFor(results) {
  const earlier = window.navigation?.entries().slice(0, navigation.currentEntry?.index) ?? [];
  const from = earlier.findLastIndex((entry) => !recall("sessionStorage", entryNote(entry)));
  if (from < 0) location.assign(results);
  else history.go(from - earlier.length);
}

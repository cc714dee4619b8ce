// From the link to the game: ask for a name while Python loads, then hand the window over to it.

import { attention } from "./attention.js";
import { Deck } from "./deck.js";
import { followDrops } from "./drop.js";
import { download as fetchFile, importModule, lostServer } from "./files.js";
import { followFingers } from "./fingers.js";
import { followGamepads } from "./gamepads.js";
import { ask_for_file, copy, download, share, speaker, timers } from "./host.js";
import { note, recall } from "./notes.js";
import { loadPython } from "./python.js";
import { fetchReplay, leaveFor, replayLink } from "./replay.js";
import { dial } from "./socket.js";
import { Profile } from "./storage.js";
import { attach, hasOnlyTouch, openTerminal, write } from "./terminal.js";

const ABILITIES = { vibration: "vibrate", "wake lock": "wakeLock" };
// From a home screen there is no link to bring the password, so it is kept between launches.
const VISITS = matchMedia("(display-mode: standalone)").matches ? "localStorage" : "sessionStorage";
const DIRECTOR = "director"; // names for tabs that ask for none
const ONLOOKER = "player";
const DOWNLOAD_SHARE = 0.5; // of the progress bar
// A room's name is read from the path as the server reads it.
const STRAY_PERCENT = /%(?![\da-f]{2})/gi;
const ENDS = /^[/ ]+|[/ ]+$/g;

const element = (id) => document.getElementById(id);
const painted = () =>
  document.hidden || new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

// Hands it to trouble.js, which shows only errors that come from our own files.
function report(error) {
  console.error(error);
  dispatchEvent(new ErrorEvent("error", { error, filename: import.meta.url }));
}

let app;
window.twinwell = { screen: () => app?.screen() ?? "" };

// The address bar keeps only the room, so that it is safe to show. Its entry in the history keeps
// the rest of the link, for a reload or Back; the tab keeps who we are, for its next link too.
function readLink() {
  const query = new URLSearchParams(location.search);
  const fragment = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const isOn = (flag) => (query.get(flag) ?? "0") !== "0";
  const replay =
    history.state?.link?.replay ?? replayLink(fragment.get("t") ?? query.get("t") ?? "");
  if (replay) {
    // Its path holds the key to the results.
    if (recall("localStorage", "hide secrets")) history.replaceState({ link: { replay } }, "", "/");
    return { replay, name: recall("localStorage", "name") || ONLOOKER };
  }
  const path = decodeURIComponent(location.pathname.replace(STRAY_PERCENT, "%25"));
  const link = history.state?.link ?? {
    room: path.replace(ENDS, ""),
    room_password: fragment.get("room-password") ?? "",
    player_key: fragment.get("player-key") ?? "",
    watch: isOn("watch"),
    director: (fragment.get("director") ?? query.get("director") ?? "0") !== "0",
    race: query.has("solo") || query.has("seed") ? query.toString() : "",
    place: "",
  };
  const earlier = recall(VISITS, "visit") ?? {};
  const visit = {
    name: query.get("name") ?? fragment.get("name") ?? earlier.name ?? "",
    password: fragment.get("password") ?? earlier.password ?? "",
  };
  if (link.director) {
    // It is nobody, so it leaves the tab's own visit alone, and keeps its link for a reload.
    link.as ??= { name: query.get("name") || DIRECTOR, password: visit.password };
    history.replaceState({ link }, "", `${location.origin}${location.pathname}#director`);
    const { as, ...rest } = link;
    return { ...rest, ...as, ready: false };
  }
  note(VISITS, "visit", visit);
  history.replaceState({ link }, "", location.origin + location.pathname);
  return { ...link, ...visit, ready: isOn("ready") };
}

function remember(name, password, room, place) {
  note(VISITS, "visit", { name, password });
  const link = { room, room_password: "", player_key: "", watch: false, director: false, place };
  history.replaceState({ link }, "", `${location.origin}/${encodeURIComponent(room)}`);
  document.title = room ? `${room} · Twinwell` : "Twinwell";
}

function offerName(name) {
  note("localStorage", "name", name);
}

function askName() {
  element("form").hidden = false;
  element("name").focus();
  element("name").select();
  return new Promise((resolve) => {
    element("form").onsubmit = (event) => {
      event.preventDefault();
      element("form").hidden = true;
      resolve(element("name").value);
    };
  });
}

function tell(doing, part) {
  element("status").textContent = doing;
  element("progress").value = part;
}

async function load(profile) {
  tell("1 of 3: Downloading the game…", 0);
  const manifest = await (await fetchFile(element("manifest").href)).json().catch(lostServer);
  const importFile = (name) => importModule(manifest.files[name].url);
  const [python, terminal] = await Promise.all([
    loadPython(manifest, importFile, profile, (part) => {
      const percent = Math.floor(100 * part);
      const doing =
        part < 1 ? `1 of 3: Downloading the game… ${percent}%` : "2 of 3: Unpacking it…";
      tell(doing, part * DOWNLOAD_SHARE);
    }),
    openTerminal(element("terminal"), importFile),
    importFile("nacl-fast.min.js"), // which sets `window.nacl`
    fetchFile(new URL("clock.js", import.meta.url)).then((each) => each.blob()), // for a worker
  ]);
  tell("3 of 3: Starting the game. The first time is the slowest…", (1 + DOWNLOAD_SHARE) / 2);
  await (manifest.hasSources ? painted() : null); // before the long wait for them to compile
  const { App } = python.pyodide.pyimport("twinwell_client.browser.app");
  tell("Ready.", 1);
  Object.assign(window.twinwell, { python: python.pyodide, terminal });
  return { App, terminal, bytecode: python.bytecode };
}

async function main() {
  const link = readLink();
  const { replay, director = false } = link;
  const mayPlay = !(director || replay);
  document.body.classList.toggle("director", director);
  document.body.classList.toggle("onlooker", !mayPlay);
  if (replay) document.title = "Replay · Twinwell";
  const replayFile = replay && (await fetchReplay(replay));
  if (replay && !replayFile) return;
  const takeDrops = followDrops((file) => {
    if (mayPlay) element("dropped").textContent = `${file} will be imported as you join.`;
  });
  const profile = new Profile(mayPlay);
  const loading = load(profile);
  loading.catch(report);
  const room = Object.assign(document.createElement("bdi"), { textContent: link.room || "main" });
  if (link.race) element("invitation").replaceChildren("A solo game of Tetris.");
  else element("invitation").replaceChildren("Versus Tetris, in the room “", room, "”.");
  element("name").value ||= link.name || (recall("localStorage", "name") ?? "");

  const asking = !link.name;
  let name = asking ? await askName() : link.name;
  const { App, terminal, bytecode } = await loading;
  if (!mayPlay && App.fault_in_name(name)) name = director ? DIRECTOR : ONLOOKER;
  while (App.fault_in_name(name)) {
    element("trouble").textContent = App.fault_in_name(name);
    name = await askName();
  }

  // A name in a link is for that tab alone, such as a spare screen.
  if (mayPlay && (asking || link.player_key || !recall("localStorage", "name"))) offerName(name);
  const deck = new Deck(terminal);
  app = App({
    lacks: Object.keys(ABILITIES).filter((name) => !navigator[ABILITIES[name]]),
    ...attention(() => deck.shown?.vibrate),
    show_deck: (shown) => deck.show(JSON.parse(shown)),
    ...timers(() => app.wake()),
    ...speaker(),
    dial,
    copy,
    ask_for_file,
    download,
    share,
    remember,
    offer_name: offerName,
    leave: () => leaveFor(replay.results),
    hide_secrets: (hidden) => note("localStorage", "hide secrets", hidden || null),
    save_profile: () => profile.save(),
    keep_bytecode: () => bytecode?.save(),
    write: (text) => write(terminal, text),
    open_door() {
      element("door").hidden = !element("stage").inert; // unless it tells of a fault
    },
    set_typing(typing) {
      terminal.textarea.readOnly = !typing;
    },
    set_background(colour) {
      document.body.style.background = colour;
    },
  });
  if (replay) app.show_replay(location.origin, name, replayFile, replay.path, replay.moment);
  else app.start.callKwargs({ race: "", ...link, director, origin: location.origin, name });
  profile.onFailure = () => app.warn_of_storage();
  if (mayPlay && !profile.lasts) profile.onFailure();
  if (mayPlay) navigator.storage?.persist?.().catch(() => {}); // or the browser may clear it after a week
  const { inputs } = app;
  if (hasOnlyTouch()) inputs.use_touch();
  attach(terminal, element("terminal"), app);
  if (mayPlay) takeDrops((file, data) => app.take_file(file, data));
  deck.field.follow(inputs);
  followFingers(terminal, deck, inputs);
  if (navigator.getGamepads) followGamepads(terminal, inputs);
  document.addEventListener("visibilitychange", () => document.hidden || app.come_back());

  addEventListener("beforeunload", (event) => app.is_playing() && event.preventDefault());
  // A page that comes back from the history, or is given a new password, starts afresh.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("popstate", () => location.reload());
  // Browsers do not put a tab to sleep while it holds a lock.
  navigator.locks?.request("playing", { mode: "shared" }, () => new Promise(() => {}));
}

if (!element("trouble").textContent) main().catch(report);

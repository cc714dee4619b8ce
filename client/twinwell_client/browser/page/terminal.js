// xterm.js, filling the window. Keys go round it, since it would report no releases.

import { fit, USUAL } from "./fit.js";
import { note, recall } from "./notes.js";
import { followTyping } from "./typing.js";

const FONT = "'Cascadia Mono', 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const FINGER_PIXELS = 44;
export const INPUT_METHOD = 229; // the `keyCode` of any key that an input method has taken
const MODIFIER = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/;
const OPTION_TYPES = /Mac|iP/.test(navigator.platform);

// What each key types. Few browsers will say, and none over plain http, so presses teach us too.
const layout = recall("localStorage", "layout") ?? {};
navigator.keyboard?.getLayoutMap().then(
  (map) => Object.assign(layout, Object.fromEntries(map)),
  () => {},
);
addEventListener("keydown", ({ code, key, shiftKey, altKey, ctrlKey, metaKey }) => {
  const plain = !(shiftKey || altKey || ctrlKey || metaKey);
  if (plain && code && key?.length === 1 && layout[code] !== key) {
    layout[code] = key;
    note("localStorage", "layout", layout);
  }
});

// Without a GPU, WebGL is far slower than plain elements.
function hasFastWebgl() {
  const strictly = { failIfMajorPerformanceCaveat: true };
  const gl = document.createElement("canvas").getContext("webgl2", strictly);
  const details = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = details ? gl.getParameter(details.UNMASKED_RENDERER_WEBGL) : "";
  return Boolean(gl) && !/SwiftShader|llvmpipe/i.test(renderer);
}

let usesWebgl = false;

// WebGL draws the ghost's shade far fainter than a font does.
export const write = (terminal, text) =>
  terminal.write(usesWebgl ? text.replaceAll("░", "▒") : text);

export async function openTerminal(element, load) {
  const [{ Terminal }, { Unicode11Addon }] = await Promise.all(
    ["xterm.mjs", "addon-unicode11.mjs"].map(load),
  );
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: FONT,
    fontSize: USUAL.pixels,
    scrollback: 0,
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.open(element);
  if (hasFastWebgl()) {
    const webgl = new (await load("addon-webgl.mjs")).WebglAddon();
    webgl.onContextLoss(() => webgl.dispose());
    terminal.loadAddon(webgl);
    usesWebgl = true;
    // It draws at the wrong size when a computer's browser only acts as a phone.
    new ResizeObserver(([{ contentRect, devicePixelContentBoxSize: real }]) => {
      if (real && Math.abs(real[0].inlineSize - contentRect.width * devicePixelRatio) > 8) {
        webgl.dispose();
      }
    }).observe(element);
  }
  return terminal;
}

function modifiersOf(event) {
  if (event.getModifierState("AltGraph") && event.key.length === 1) return "";
  const alt = event.altKey && !(OPTION_TYPES && event.key.length === 1);
  const held = { ctrl: event.ctrlKey, alt, meta: event.metaKey, shift: event.shiftKey };
  return Object.keys(held)
    .filter((name) => held[name])
    .join(" ");
}

// Only the browser knows what such a key will come to, after a dead key or in an input method.
function makesText(event) {
  const { key, keyCode } = event;
  const plain = [...key].length === 1 && ["", "shift"].includes(modifiersOf(event));
  return plain || keyCode === INPUT_METHOD || key === "Dead";
}

// Call it before a control is handled, so that its frame is parsed at once and not on a timer.
export const hurry = (terminal) => terminal.input("", true);

const isTouching = () => document.body.classList.contains("touch");
export const hasOnlyTouch = () => matchMedia("(pointer: coarse)").matches;

export function attach(terminal, element, app) {
  const [{ textarea }, { inputs }] = [terminal, app];
  const finishTyping = followTyping(textarea, (text) => inputs.feed(text));
  terminal.attachCustomKeyEventHandler((event) => {
    const { type, code, key, repeat } = event;
    if (type === "keyup") {
      inputs.key_up(code);
    } else if (type === "keydown") {
      if (!textarea.readOnly && makesText(event)) return false;
      if (!MODIFIER.test(key)) finishTyping();
      hurry(terminal);
      if (inputs.key_down(code, key, modifiersOf(event), repeat)) event.preventDefault();
    }
    return false;
  });
  // With Ctrl, the wheel is the browser's zoom.
  element.addEventListener("wheel", (event) => event.ctrlKey && event.stopPropagation(), true);
  terminal.onData((text) => text.startsWith("\x1b") && inputs.feed(text)); // the mouse, or a paste
  for (const [code, key] of Object.entries(layout)) inputs.learn_key(code, key);

  const loseKeys = () => inputs.lose_keys();
  textarea.addEventListener("blur", loseKeys);
  addEventListener("blur", loseKeys);
  addEventListener("contextmenu", loseKeys);
  addEventListener("focus", () => document.activeElement === document.body && terminal.focus());

  const snug = JSON.parse(app.snug_sizes());
  let told;
  const refit = () => {
    fit(terminal, element, snug, isTouching() || hasOnlyTouch());
    const rowPixels = element.querySelector(".xterm-screen").offsetHeight / terminal.rows;
    const fingerRows = isTouching() ? Math.ceil(FINGER_PIXELS / rowPixels) : 1;
    const size = [terminal.cols, terminal.rows, fingerRows];
    if (`${size}` !== `${told}`) app.resize(...size);
    told = size;
  };
  // Zoom changes the size of a cell, which xterm.js learns a frame later.
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(element);
  refit();
  terminal.focus();
}

// The browser's timers, sound and files, as `host.py` describes them.
// Pyodide takes an argument back when the call ends, so one that is needed later is copied.

import { hasOnlyTouch } from "./terminal.js";

export function timers(wake) {
  const soon = new MessageChannel(); // a timeout of 0 takes 4 ms
  const clock = new Worker(new URL("clock.js", import.meta.url));
  let timer;
  soon.port1.onmessage = wake;
  clock.onmessage = wake;
  document.addEventListener("visibilitychange", wake);
  return {
    wake_in(seconds) {
      const milliseconds = Math.ceil(seconds * 1000);
      clearTimeout(timer);
      if (!milliseconds) soon.port2.postMessage(null);
      else if (document.hidden) clock.postMessage(milliseconds);
      else timer = setTimeout(wake, milliseconds);
    },
  };
}

export function speaker() {
  const sounds = new Map();
  let context;
  // A phone lets sound start only as a finger lifts, and stops it when the page is hidden.
  addEventListener("pointerup", () => context?.resume());
  return {
    add_sound(name, bytes, sampleRate) {
      if (!window.AudioContext) return;
      context ??= new AudioContext({ latencyHint: "interactive" });
      const samples = Float32Array.from(new Int16Array(bytes.toJs().buffer), (n) => n / 2 ** 15);
      const buffer = new AudioBuffer({ length: samples.length, sampleRate });
      buffer.copyToChannel(samples, 0);
      sounds.set(name, buffer);
    },
    play_sound(name, gain) {
      // After the frame that this key draws.
      queueMicrotask(() => {
        // Until it has been used a page may not sound, and effects would pile up.
        if (!sounds.has(name) || navigator.userActivation?.hasBeenActive === false) return;
        const source = new AudioBufferSourceNode(context, { buffer: sounds.get(name) });
        source.connect(new GainNode(context, { gain })).connect(context.destination);
        source.start();
        context.resume();
      });
    },
  };
}

// `navigator.clipboard` is missing over plain http, and Safari has no other way on a phone.
export function copy(text) {
  if (navigator.clipboard) navigator.clipboard.writeText(text).catch(() => copyByEvent(text));
  else copyByEvent(text);
}

function copyByEvent(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", fill, true);
  document.execCommand("copy");
  removeEventListener("copy", fill, true);
}

// `navigator.share` is missing over plain http. It fails if the player closes the sheet.
export function share(text, url) {
  if (hasOnlyTouch()) navigator.share?.({ text, url }).catch(() => {});
}

// A folder, or a file that cannot be read, gives none.
export async function firstBytes(file, most) {
  const reading = file.slice(0, most).arrayBuffer();
  return new Uint8Array(await reading.catch(() => []));
}

let input; // held here, or it could be collected while its dialog is open

export function ask_for_file(accept, mostBytes, lent) {
  const chosen = lent.copy();
  input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.oncancel = () => chosen.destroy();
  input.onchange = async ({ target }) => {
    chosen(await firstBytes(target.files[0], mostBytes));
    chosen.destroy();
  };
  input.click();
}

export function download(name, data) {
  const href = URL.createObjectURL(new Blob([data.toJs()]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

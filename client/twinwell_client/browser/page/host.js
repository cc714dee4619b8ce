// The browser's timers, sound and files, as `host.py` describes them.
// Pyodide takes an argument back when the call ends, so one that is needed later is copied.

import { hasOnlyTouch } from "./terminal.js";

export function timers(wake) {
  const soon = new MessageChannel(); // a timeout of 0 takes 4 ms
  let clock; // a thread, which only a hidden tab needs
  let timer;
  soon.port1.onmessage = wake;
  document.addEventListener("visibilitychange", wake);
  return {
    wake_in(seconds) {
      const milliseconds = Math.ceil(seconds * 1000);
      clearTimeout(timer);
      if (!milliseconds) {
        soon.port2.postMessage(null);
      } else if (document.hidden) {
        clock ??= new Worker(new URL("clock.js", import.meta.url));
        clock.onmessage = wake;
        clock.postMessage(milliseconds);
      } else {
        timer = setTimeout(wake, milliseconds);
      }
    },
  };
}

const ATTACK_SECONDS = 0.003; // a sudden start would click
const FADE = Array.from({ length: 9 }, (_, step) => (1 - step / 8) ** 1.5);

// The same tone as `synth.samples`: a sine with a little third harmonic, dying away.
function playNotes(context, wave, notes, gain) {
  let at = context.currentTime;
  for (const [frequency, seconds, slidesTo, loudness] of notes) {
    const tone = new OscillatorNode(context, { type: "custom", periodicWave: wave, frequency });
    const envelope = new GainNode(context, { gain: 0 });
    tone.frequency.setValueAtTime(frequency, at);
    tone.frequency.exponentialRampToValueAtTime(frequency * slidesTo, at + seconds);
    envelope.gain.setValueAtTime(0, at);
    FADE.forEach((level, step) => {
      const after = step ? (seconds * step) / (FADE.length - 1) : ATTACK_SECONDS;
      envelope.gain.linearRampToValueAtTime(level * loudness * gain, at + after);
    });
    tone.connect(envelope).connect(context.destination);
    tone.start(at);
    at += seconds;
    tone.stop(at);
  }
}

export function speaker() {
  let context;
  let wave;
  // It is slow to make, so not before the page is used. Nor may a page sound before that.
  function wakeUp() {
    if (!window.AudioContext || navigator.userActivation?.hasBeenActive === false) return false;
    context ??= new AudioContext({ latencyHint: "interactive" });
    wave ??= new PeriodicWave(context, { imag: [0, 1, 0, 0.25], disableNormalization: true });
    context.resume();
    return true;
  }
  // A phone lets sound start only as a finger lifts, and stops it when the page is hidden.
  addEventListener("pointerup", wakeUp);
  return {
    play_sound(notes, gain) {
      // After the frame that this key draws.
      queueMicrotask(() => wakeUp() && playNotes(context, wave, JSON.parse(notes), gain));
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

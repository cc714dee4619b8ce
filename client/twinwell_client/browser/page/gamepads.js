// A browser has no events for a gamepad's buttons, so they are polled while one is plugged in.

import { hurry } from "./terminal.js";

const POLL_MS = 4;
const LOOK_MS = 200; // for a pad that came unannounced
const BUTTONS = 16;
const STEPS = 20; // of a stick's travel, so that its jitter wakes nothing

// A bit for each button, and the left stick's x and y.
function read({ buttons, axes, mapping }) {
  const down = buttons.slice(0, BUTTONS).reduce((bits, each, n) => bits | (each.pressed << n), 0);
  if (mapping !== "standard") return [down, 0, 0]; // a pedal or a throttle rests at one end
  return [down, ...[0, 1].map((axis) => Math.round((axes[axis] ?? 0) * STEPS) / STEPS)];
}

export function followGamepads(terminal, inputs) {
  const known = new Map();
  let timer;

  function poll() {
    // A hidden page is told nothing new, so what was held would stay held.
    const pads = document.hidden ? [] : [...navigator.getGamepads()].filter((x) => x?.connected);
    for (const index of known.keys()) {
      if (pads.some((pad) => pad.index === index)) continue;
      known.delete(index);
      inputs.unplug(index);
    }
    for (const pad of pads) {
      const state = read(pad);
      if (String(state) === known.get(pad.index)) continue;
      known.set(pad.index, String(state));
      hurry(terminal);
      inputs.gamepad(pad.index, ...state);
    }
    clearTimeout(timer);
    if (!document.hidden) timer = setTimeout(poll, known.size ? POLL_MS : LOOK_MS);
  }

  for (const type of ["gamepadconnected", "gamepaddisconnected", "visibilitychange"]) {
    addEventListener(type, poll);
  }
  poll();
}

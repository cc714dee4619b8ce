// Following each finger. Where it comes down decides what it is: a thumb on the buttons of play,
// a gesture, a tap on a menu's button, or a pointer on the cells.

import { vibrate } from "./attention.js";
import { gesture } from "./gestures.js";
import { hurry } from "./terminal.js";

const SLOP_PIXELS = 10; // a tap may move this far
const SWIPE_PIXELS = 44;
const LATE_MS = 600; // a tap so soon after a move was meant for the piece
const TICK_MS = 8;
const OURS = "#stage, #answers"; // the field itself is the browser's

const buttonAt = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.closest("button");

// Only moves and turns can be slid onto. A drop or a hold cannot be taken back.
function thumb(first, hold) {
  let held;
  function take(button) {
    if (button === held) return;
    if (held) hold(held, false);
    held = button;
    if (held) hold(held, true);
  }
  take(first);
  return {
    move(event) {
      const under = buttonAt(event);
      if (under && under !== held) take(under.matches(".slides") ? under : null);
    },
    end: () => take(null),
  };
}

function tap(button, press) {
  button.classList.add("down");
  return {
    end(event) {
      button.classList.remove("down");
      if (event && buttonAt(event) === button) press(button.dataset.key);
    },
  };
}

function pointer(start, terminal, point) {
  const box = terminal.element.querySelector(".xterm-screen").getBoundingClientRect();
  const cell = ({ clientX, clientY }) => [
    Math.floor(((clientX - box.left) / box.width) * terminal.cols),
    Math.floor(((clientY - box.top) / box.height) * terminal.rows),
  ];
  let [x, y, dragged] = [start.clientX, start.clientY, false];
  return {
    move(event) {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      dragged ||= Math.hypot(dx, dy) > SLOP_PIXELS;
      if (dragged && Math.abs(dx) > Math.abs(dy)) point("DRAG", cell(event)[0], cell(start)[1]);
      for (; event.clientY - y >= SWIPE_PIXELS; y += SWIPE_PIXELS)
        point("SWIPE_DOWN", ...cell(start));
      for (; y - event.clientY >= SWIPE_PIXELS; y -= SWIPE_PIXELS)
        point("SWIPE_UP", ...cell(start));
      for (; event.clientX - x >= SWIPE_PIXELS; x += SWIPE_PIXELS)
        point("SWIPE_RIGHT", ...cell(start));
      for (; x - event.clientX >= SWIPE_PIXELS; x -= SWIPE_PIXELS)
        point("SWIPE_LEFT", ...cell(start));
    },
    end: (event) => event && !dragged && point("CLICK", ...cell(start)),
  };
}

export function followFingers(terminal, deck, inputs) {
  const fingers = new Map(); // each has `end`, which is given no event if it was cancelled
  let movedAt = Number.NEGATIVE_INFINITY;

  function play(send, felt) {
    hurry(terminal);
    send();
    movedAt = performance.now();
    if (felt && deck.shown?.vibrate) vibrate(TICK_MS);
  }

  function begin(event) {
    const button = buttonAt(event); // a browser moves the target to a button that is only near
    const { playing, scheme } = deck.shown;
    if (button?.dataset.control) {
      return thumb(button, (each, down) => {
        play(() => inputs.thumb(each.dataset.control, event.pointerId, down), down);
        each.classList.toggle("down", down);
      });
    }
    if (playing && !button && scheme === "gestures") {
      return gesture(event, (name, felt) => play(() => inputs.gesture(name), felt));
    }
    if (!playing && performance.now() < movedAt + LATE_MS) return null;
    if (button) return tap(button, press);
    return event.pointerType === "mouse" ? null : pointer(event, terminal, inputs.point);
  }

  function press(key) {
    movedAt = Number.NEGATIVE_INFINITY;
    inputs.button(key);
  }

  function end(id, event) {
    const finger = fingers.get(id);
    fingers.delete(id);
    finger?.end(event);
  }

  const cancelAll = () => [...fingers.keys()].map((id) => end(id));
  addEventListener("pointerdown", (event) => {
    if (!event.target.closest?.(OURS)) return;
    // The touch that brings the buttons up does nothing else, since all has moved under it.
    if (deck.shown) fingers.set(event.pointerId, begin(event));
    else if (event.pointerType !== "mouse") inputs.use_touch();
  });
  addEventListener("pointermove", (event) => fingers.get(event.pointerId)?.move?.(event));
  addEventListener("pointerup", (event) => end(event.pointerId, event));
  addEventListener("pointercancel", (event) => end(event.pointerId));
  // Only a screen reader or a script clicks with no pointer.
  addEventListener("click", ({ target, detail }) => {
    if (!detail && target.dataset?.key) press(target.dataset.key);
    else if (!detail && target.dataset?.control) inputs.gesture(target.dataset.control);
  });
  addEventListener("blur", cancelAll);
  document.addEventListener("visibilitychange", cancelAll);

  // No scrolling, zooming, selecting, going back, menu or change of focus. Nor does xterm.js hear.
  const swallow = (event) => {
    if (!event.target.closest?.(OURS)) return;
    if (event.cancelable) event.preventDefault();
    event.stopPropagation();
  };
  const early = { capture: true, passive: false };
  for (const type of ["touchstart", "touchmove", "touchend"])
    addEventListener(type, swallow, early);
  addEventListener("contextmenu", (event) => deck.shown && swallow(event), early);
  addEventListener(
    "mousedown",
    (event) => event.target.closest?.("button") && swallow(event),
    early,
  );
}

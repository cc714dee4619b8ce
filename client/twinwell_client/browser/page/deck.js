// The buttons below or beside the cells, as `deck.py` describes them.

import { Field } from "./field.js";

const ROWS = 3; // of a menu's buttons
const FEWEST_COLUMNS = 3;

const element = (id) => document.getElementById(id);

export class Deck {
  shown = null; // unless the player is using touch

  constructor(terminal) {
    this.field = new Field(terminal);
  }

  show(shown) {
    const before = this.shown;
    this.shown = shown;
    const { body } = document;
    body.classList.toggle("touch", Boolean(shown));
    body.classList.toggle("playing", Boolean(shown?.playing));
    element("play").hidden = !shown?.playing;
    if (shown) {
      body.classList.toggle("left-handed", shown.left_handed);
      body.dataset.size = shown.size;
      element("buttons").hidden = shown.scheme !== "buttons";
      element("legends").hidden = shown.scheme === "buttons";
    }
    // A button that is replaced under a finger would lose its tap.
    const looks = (each) => JSON.stringify([each?.buttons, !each?.field]);
    if (looks(shown) !== looks(before)) this.putButtons(shown?.buttons ?? [], shown?.field);
    // The cells keep the focus, for a real keyboard, but must not call up the phone's.
    this.field.terminal.textarea.inputMode = shown ? "none" : "";
    this.field.show(shown?.field);
  }

  putButtons(buttons, besideField) {
    const elements = buttons.map(([text, key]) => {
      const button = document.createElement("button");
      button.type = "button";
      button.tabIndex = -1;
      button.textContent = text[0].toUpperCase() + text.slice(1);
      button.dataset.key = key;
      button.style.setProperty("--letters", Math.max(...text.split(" ").map((x) => x.length)));
      return button;
    });
    const [actions, answers] = ["actions", "answers"].map(element);
    actions.replaceChildren(...(besideField ? [] : elements));
    answers.replaceChildren(...(besideField ? elements : []));
    const columns = Math.max(FEWEST_COLUMNS, Math.ceil(buttons.length / ROWS));
    actions.style.setProperty("--columns", columns);
  }
}

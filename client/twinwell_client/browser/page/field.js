// A real text field, so that a phone offers its keyboard, corrections, paste and input methods.
// It stays just above the keyboard, and the cells move up until their own line shows above it.

import { INPUT_METHOD } from "./terminal.js";

const ROWS_BELOW_LINE = 2;

export class Field {
  text = null; // as the game has it, while there is a field

  constructor(terminal) {
    this.terminal = terminal;
    [this.bar, this.input, this.stage] = ["entry", "field", "stage"].map((id) =>
      document.getElementById(id),
    );
  }

  follow(inputs) {
    this.input.addEventListener("input", () => {
      this.editing = true;
      inputs.edit(this.input.value);
      this.editing = false;
    });
    this.input.addEventListener("keydown", ({ key, isComposing, keyCode }) => {
      // The code is Safari's only sign that an Enter ended a composition.
      if (isComposing || keyCode === INPUT_METHOD) return;
      if (["Enter", "Escape"].includes(key)) inputs.button(key.toLowerCase());
    });
    const place = () => this.bar.hidden || this.place();
    for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, place);
    this.terminal.onCursorMove(place);
  }

  show(field) {
    const [before, { input }] = [this.text, this];
    this.text = field?.text ?? null;
    if (!field && before === null) return;
    this.bar.hidden = !field;
    if (field) {
      const prose = field.kind === "prose";
      input.type = field.kind === "secret" ? "password" : "text";
      input.spellcheck = prose;
      input.setAttribute("autocorrect", prose ? "on" : "off");
      input.autocapitalize = prose ? "sentences" : "none";
      input.enterKeyHint = prose ? "send" : "done";
      input.ariaLabel = input.placeholder = field.label;
      // What the game makes of our own text must not interrupt an input method.
      if (!this.editing && field.text !== before) input.value = field.text;
    } else {
      input.value = "";
    }
    if (before === null || !field) {
      this.width = null;
      this.place();
      (field ? input : this.terminal).focus();
    }
    this.place();
  }

  place() {
    const { bar, stage, terminal } = this;
    stage.style.top = "";
    if (innerWidth !== this.width) {
      // Some browsers shrink the page for their keyboard, which would shrink the letters.
      // So its height is fixed as the field opens, and again when the phone is turned.
      this.width = innerWidth;
      stage.style.height = "";
      if (!bar.hidden) stage.style.height = `${stage.offsetHeight}px`;
    }
    if (bar.hidden) return;
    const { offsetTop, height } = visualViewport;
    const barTop = offsetTop + height - bar.offsetHeight;
    const cells = terminal.element.querySelector(".xterm-screen").getBoundingClientRect();
    const rows = Math.min(terminal.buffer.active.cursorY + ROWS_BELOW_LINE, terminal.rows);
    const needed = cells.top + (rows * cells.height) / terminal.rows;
    bar.style.top = `${barTop}px`;
    stage.style.top = `${Math.min(offsetTop, barTop - needed)}px`;
  }
}

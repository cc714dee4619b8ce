// What is typed into a text field, as a terminal would send it.
//
// Input methods, dead keys and browsers all tell of their work by different events, and xterm.js
// passes some of it on from a timer, which a key can overtake. So only the field's value counts.

const BACKSPACE = "\x7f";

export function followTyping(field, send) {
  let sent = "";
  let composing = false;

  function catchUp() {
    const [before, now] = [[...sent], [...field.value]];
    let same = 0;
    while (same < before.length && before[same] === now[same]) same++;
    sent = field.value;
    const text = BACKSPACE.repeat(before.length - same) + now.slice(same).join("");
    // What was half made when a round began must not be played as moves.
    if (text && !field.readOnly) send(text.replaceAll("\n", "\r"));
  }

  function startAfresh() {
    if (field.value) field.value = "";
    [sent, composing] = ["", false];
  }

  // xterm.js also uses the field, to copy and paste.
  const dropOthersChanges = () => !composing && field.value !== sent && startAfresh();

  field.addEventListener("paste", (event) => event.preventDefault());
  field.addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history")) event.preventDefault();
    dropOthersChanges();
  });
  field.addEventListener("input", () => composing || catchUp());
  field.addEventListener("compositionstart", () => {
    dropOthersChanges();
    composing = true;
  });
  field.addEventListener("compositionend", () => {
    if (composing) catchUp();
    composing = false;
  });

  // Call it before handling any key that does not go through the field.
  return function finish() {
    if (composing) {
      catchUp();
      field.dispatchEvent(new CompositionEvent("compositionend")); // or xterm.js shows it still
    }
    startAfresh();
  };
}

// A settings file that is dropped anywhere on the page, even before the game has started.

import { firstBytes } from "./host.js";

const MOST_BYTES = 2 ** 20 + 1; // a byte more than the game takes, so that it can tell

// Returns a function to call with the game, once that is there to take the file.
export function followDrops(noteEarly) {
  let take;
  let early;
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  // Left alone, the browser would leave the game to show the file.
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const files = [...event.dataTransfer.files];
    const file = files.find(({ name }) => /\.ttc$/i.test(name)) ?? files[0];
    if (!file) return;
    const dropped = [file.name, await firstBytes(file, MOST_BYTES)];
    if (take) return take(...dropped);
    early = dropped;
    noteEarly(file.name);
  });
  return (taker) => {
    take = taker;
    if (early) take(...early);
  };
}

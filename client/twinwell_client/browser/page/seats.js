// A seat is one tab's own until that tab goes, which it may do without a word. Over plain http
// there are no locks to show that, so a tab that starts asks the others which are still alive.

import { note, noted, recall } from "./notes.js";

const PREFIX = "seats of ";

export class Seats {
  constructor() {
    this.tokens = {}; // by path
    this.key = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.beforeReload = recall("sessionStorage", "seats");
    this.living = new Set([this.key]);
    this.channel = new BroadcastChannel("seats");
    this.channel.onmessage = ({ data }) => {
      this.living.add(data.key);
      if (data.asks) this.channel.postMessage({ key: this.key });
    };
    this.channel.postMessage({ key: this.key, asks: true });
  }

  // Call once the others have had time to answer. Only one seat of each name is taken.
  takeOver() {
    const ofTheGone = noted().filter((key) => key.startsWith(PREFIX) && !this.living.has(key));
    const left = ofTheGone.map((key) => ({ key, ...recall("localStorage", key) }));
    const rank = ({ key, at }) => (key === this.beforeReload ? Number.MAX_VALUE : at);
    for (const { key, tokens = {} } of left.sort((a, b) => rank(b) - rank(a))) {
      if (Object.keys(tokens).some((path) => path in this.tokens)) continue;
      Object.assign(this.tokens, tokens);
      note("localStorage", key, null);
    }
    this.save();
    return Object.entries(this.tokens).map(([path, token]) => ({
      path,
      data: Uint8Array.from(token),
    }));
  }

  change({ path, data }) {
    if (data) this.tokens[path] = [...data];
    else delete this.tokens[path];
    this.save();
  }

  save() {
    note("localStorage", this.key, { tokens: this.tokens, at: Date.now() });
    note("sessionStorage", "seats", this.key);
  }
}

// Getting the page's files from a server that may be busy.

import { isBusy, tries } from "./retry.js";

const TRIES = 80; // about five minutes
const UNEXPLAINED_TRIES = 5; // a socket that is rationed gets no answer, as if the server had gone
const BUSY = "The server is busy. Trying again…";

export function lostServer() {
  throw new DOMException("a download failed", "NetworkError");
}

export async function download(url) {
  let unexplained = 0;
  for await (const _ of tries(TRIES)) {
    const response = await fetch(url).catch(() => null);
    if (response?.ok) return response;
    if (isBusy(response?.status)) document.getElementById("status").textContent = BUSY;
    else if (++unexplained === UNEXPLAINED_TRIES) break;
  }
  lostServer();
}

// A browser does not say why an import failed, and remembers the failure under that URL.
export async function importModule(url) {
  for await (const count of tries(UNEXPLAINED_TRIES)) {
    try {
      return await import(count ? `${url}?${count}` : url);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      await download(`${url}?${count + 1}`).then((response) => response.blob());
    }
  }
  lostServer();
}

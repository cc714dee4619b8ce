// A WebSocket to the page's own server, sealed with NaCl's box as docs/protocol.md describes.
// Over plain http a browser offers neither TLS nor `crypto.subtle`.

import { isBusy, tries } from "./retry.js";

const OPENING = 1;
const [FROM_CLIENT, FROM_SERVER] = [0, 1];
const MOST_BYTES = 16 * 1024; // in one box
const TRIES = 4; // all within the time that the game gives a link to open

function nonce(sender, count) {
  const bytes = new Uint8Array(24);
  bytes[0] = sender;
  new DataView(bytes.buffer).setBigUint64(16, BigInt(count));
  return bytes;
}

// A page is never told why a socket did not open, but it may ask how the server is. 0 is no answer.
const askStatus = () =>
  fetch(location.origin, { method: "HEAD", cache: "no-store" }).then(
    (response) => response.status,
    () => 0,
  );

export function dial(lent) {
  const { box } = window.nacl;
  const listener = lent.copy(); // Pyodide takes the argument back when this call ends
  const ours = box.keyPair();
  let socket;
  let key;
  let [sent, received] = [0, 0];
  let closed = false;

  function hear({ data }) {
    const bytes = new Uint8Array(data);
    if (!key && bytes.length === box.publicKeyLength) {
      key = box.before(bytes, ours.secretKey);
      return listener.opened();
    }
    const plain = key && box.open.after(bytes, nonce(FROM_SERVER, received++), key);
    return plain ? listener.received(plain) : socket.close();
  }

  // Resolves, once the link is over, to the server's status if it never opened.
  async function run() {
    let status;
    for await (const _ of tries(TRIES)) {
      if (closed) break;
      socket = new WebSocket(`${location.origin.replace("http", "ws")}/`);
      socket.binaryType = "arraybuffer";
      socket.onopen = () => socket.send(Uint8Array.of(OPENING, ...ours.publicKey));
      socket.onmessage = hear;
      await new Promise((resolve) => socket.addEventListener("close", resolve));
      if (key || closed) break;
      status = await askStatus();
      if (status !== 200 && !isBusy(status)) break; // else it may only have been busy just then
    }
    return status;
  }

  run().then((status) => {
    // Not from the promise, which would keep a fault from the page.
    queueMicrotask(() => closed || (key ? listener.closed() : listener.refused(status)));
  });
  return {
    send(data) {
      if (socket.readyState !== WebSocket.OPEN) return;
      const plain = data.toJs();
      for (let at = 0; at < plain.length; at += MOST_BYTES) {
        const part = plain.subarray(at, at + MOST_BYTES);
        const sealed = box.after(part, nonce(FROM_CLIENT, sent++), key);
        socket.send(Uint8Array.of(sealed.length >> 8, sealed.length & 255, ...sealed));
      }
    },
    close() {
      closed = true;
      if (socket) socket.onopen = socket.onmessage = null;
      socket?.close();
      queueMicrotask(() => listener.destroy());
    },
  };
}

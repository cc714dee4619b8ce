// A WebSocket to the page's own server, sealed with NaCl's box as docs/protocol.md describes.
// Over plain http a browser offers neither TLS nor `crypto.subtle`.

const OPENING = 1;
const [FROM_CLIENT, FROM_SERVER] = [0, 1];
const MOST_BYTES = 16 * 1024; // in one box

function nonce(sender, count) {
  const bytes = new Uint8Array(24);
  bytes[0] = sender;
  new DataView(bytes.buffer).setBigUint64(16, BigInt(count));
  return bytes;
}

export function dial(lent) {
  const { box } = window.nacl;
  const listener = lent.copy(); // Pyodide takes the argument back when this call ends
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/`);
  const ours = box.keyPair();
  let key;
  let [sent, received] = [0, 0];
  socket.binaryType = "arraybuffer";
  socket.onopen = () => socket.send(Uint8Array.of(OPENING, ...ours.publicKey));
  socket.onmessage = ({ data }) => {
    const bytes = new Uint8Array(data);
    if (!key && bytes.length === box.publicKeyLength) {
      key = box.before(bytes, ours.secretKey);
      return listener.opened();
    }
    const plain = key && box.open.after(bytes, nonce(FROM_SERVER, received++), key);
    return plain ? listener.received(plain) : socket.close();
  };
  socket.onclose = () => listener.closed();
  return {
    send(data) {
      const plain = data.toJs();
      for (
        let at = 0;
        at < plain.length && socket.readyState === WebSocket.OPEN;
        at += MOST_BYTES
      ) {
        const sealed = box.after(
          plain.subarray(at, at + MOST_BYTES),
          nonce(FROM_CLIENT, sent++),
          key,
        );
        socket.send(Uint8Array.of(sealed.length >> 8, sealed.length & 255, ...sealed));
      }
    },
    close() {
      socket.onopen = socket.onmessage = null;
      socket.onclose = null;
      socket.close();
      queueMicrotask(() => listener.destroy());
    },
  };
}

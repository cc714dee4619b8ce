// Downloading Pyodide and starting it, with the modules of two zips.
// If the server could not compile them, the bytecode that we make is kept for the next visit.

import { download, lostServer } from "./files.js";
import { note, recall } from "./notes.js";
import { Folder, putFiles } from "./storage.js";

const [LIBRARY, GAME] = ["/library", "/game"];
const ZIP_ENTRY = 0x04034b50;
const FIRST = ["pyodide.asm.wasm", "python.zip"]; // all but a fifth of the bytes

// `progress` is told the share that has been downloaded.
export async function loadPython({ files, lock, hasSources }, importFile, profile, progress) {
  const [wasm, zip] = FIRST.map((name) => download(files[name].url));
  const urls = FIRST.map((name) => files[name].url).join();
  const isCached = recall("localStorage", "downloaded") === urls; // so counting would only cost
  const total = FIRST.reduce((sum, name) => sum + files[name].size, 0);
  const counting = isCached ? null : count([wasm, zip], (bytes) => progress(bytes / total));
  const compiled = WebAssembly.compileStreaming(wasm).catch((error) => {
    throw error.name === "CompileError" ? error : lostServer();
  });
  const library = bytesOf(zip);
  const arrived = Promise.all([counting, library]).then(() => {
    note("localStorage", "downloaded", urls);
    progress(1);
  });
  const fetchGame = () => bytesOf(download(files["game.zip"].url), !isCached);
  const game = isCached ? fetchGame() : arrived.then(fetchGame); // Python starts meanwhile

  const bytecode = hasSources ? new Folder("/bytecode") : null;
  const modules = ["pyodide.mjs", "pyodide.asm.mjs"].map(importFile);
  const starting = Promise.all(modules).then((parts) =>
    startPyodide(parts, files, lock, compiled, async (FS) => {
      await Promise.all([bytecode?.mount(FS), profile.mount(FS)]);
      putFiles(FS, unzipped(LIBRARY, await library));
      FS.mkdir(GAME);
    }),
  );
  // Pyodide would wait for ever for a module that did not compile.
  const [pyodide, gameZip] = await Promise.all([starting, game, compiled, arrived]);
  putFiles(pyodide.FS, unzipped(GAME, gameZip));
  pyodide.pyimport("bundled").add(GAME);
  return { pyodide, bytecode };
}

// Unlike a buffer, a blob goes on filling while our thread is busy. It takes longer to read.
async function bytesOf(response, asBlob = false) {
  const body = asBlob ? await (await response).blob().catch(lostServer) : await response;
  return body.arrayBuffer().catch(lostServer);
}

function count(responses, tell) {
  let received = 0;
  const write = (chunk) => {
    received += chunk.length;
    tell(received);
  };
  const drain = (each) => each.clone().body.pipeTo(new WritableStream({ write })).catch(lostServer);
  return Promise.all(responses.map((response) => response.then(drain)));
}

// While Pyodide starts, we replace `fetch` and `instantiateStreaming`, so that it takes the module
// that has been compiling since its first byte came.
function startPyodide([{ loadPyodide }, core], files, lockFileContents, compiled, fsInit) {
  const { fetch } = window;
  const { instantiateStreaming } = WebAssembly;
  const ours = [files["pyodide.asm.wasm"].url, "/none"];
  return new Promise((resolve, reject) => {
    window.fetch = async (url) => (ours.includes(url.pathname) ? new Response() : fetch(url));
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const module = await compiled;
      return { module, instance: await WebAssembly.instantiate(module, imports) };
    };
    loadPyodide({
      indexURL: new URL(".", new URL(files["pyodide.mjs"].url, location)).href,
      createPyodideModule: core.default,
      lockFileContents,
      stdLibURL: "/none",
      env: {
        PYTHONPATH: `${LIBRARY}:${GAME}`,
        PYTHONPYCACHEPREFIX: "/bytecode",
      },
      fsInit: (FS) => fsInit(FS).catch(reject),
    }).then(resolve, reject);
  }).finally(() => {
    window.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}

// Importing from a zip would compile each module twice, on every visit. Ours are not deflated.
function* unzipped(folder, zip) {
  const view = new DataView(zip);
  const decoder = new TextDecoder();
  for (let at = 0; view.getUint32(at, true) === ZIP_ENTRY; ) {
    const checksum = view.getUint32(at + 14, true);
    const size = view.getUint32(at + 18, true);
    const name = new Uint8Array(zip, at + 30, view.getUint16(at + 26, true));
    const data = new Uint8Array(zip, name.byteOffset + name.length, size);
    // Bytecode is kept while its source's date is the same, so the checksum serves as the date.
    yield { path: `${folder}/${decoder.decode(name)}`, data, date: (checksum >>> 1) * 1000 };
    at = data.byteOffset + size;
  }
}

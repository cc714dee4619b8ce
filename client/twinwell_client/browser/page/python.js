// Downloading Pyodide and starting it, with every module as a plain file that keeps its bytecode.

import { download, lostServer } from "./files.js";
import { Folder, putFile } from "./storage.js";

const LIBRARY = "/library";
const ZIP_ENTRY = 0x04034b50;
const COUNTED = ["pyodide.asm.wasm", "python.zip"]; // nearly all of the bytes
const BYTECODE_DELAY_MS = 1000;

// `progress` is told the share that has been downloaded.
export async function loadPython(files, importFile, profile, progress) {
  const [wasm, zip] = COUNTED.map((name) => download(files[name].url));
  const total = COUNTED.reduce((sum, name) => sum + files[name].size, 0);
  let received = 0;
  const count = (chunk) => {
    received += chunk.length;
    progress(received / total);
  };
  const [wasmEnded, library] = [wasm.then((each) => each.clone()), zip].map((response) =>
    readCounting(response, count),
  );
  const bytecode = new Folder("/bytecode");
  const modules = ["pyodide.mjs", "pyodide.asm.mjs"].map(importFile);
  const lock = download(files["pyodide-lock.json"].url).then((each) => each.text());
  const starting = Promise.all([...modules, lock]).then((parts) =>
    startPyodide(parts, files, wasm, async (FS) => {
      await Promise.all([bytecode.mount(FS), profile.mount(FS)]);
      unpack(FS, await library);
    }),
  );
  const [pyodide] = await Promise.all([starting, wasmEnded, library]);
  return { pyodide, keepBytecode: () => setTimeout(() => bytecode.save(), BYTECODE_DELAY_MS) };
}

async function readCounting(response, count) {
  const counter = new TransformStream({
    transform(chunk, output) {
      count(chunk);
      output.enqueue(chunk);
    },
  });
  return new Response((await response).body.pipeThrough(counter)).arrayBuffer().catch(lostServer);
}

// While Pyodide starts, we replace `fetch` so that it uses our download, and `instantiateStreaming`
// to report a compile error, after which Pyodide would wait for ever.
function startPyodide([{ loadPyodide }, core, lockFileContents], files, wasm, fsInit) {
  const { fetch } = window;
  const { instantiateStreaming } = WebAssembly;
  const ready = { [files["pyodide.asm.wasm"].url]: wasm, "/none": Promise.resolve(new Response()) };
  return new Promise((resolve, reject) => {
    window.fetch = (url) => ready[url.pathname] ?? fetch(url);
    WebAssembly.instantiateStreaming = (...all) => {
      const instance = instantiateStreaming(...all);
      instance.catch((error) => error.name === "CompileError" && reject(error));
      return instance;
    };
    loadPyodide({
      indexURL: new URL(".", new URL(files["pyodide.mjs"].url, location)).href,
      createPyodideModule: core.default,
      lockFileContents,
      stdLibURL: "/none",
      env: {
        PYTHONPATH: `${LIBRARY}:${LIBRARY}/twinwell_client/browser/startup`,
        PYTHONPYCACHEPREFIX: "/bytecode",
      },
      fsInit: (FS) => fsInit(FS).catch(reject),
    }).then(resolve, reject);
  }).finally(() => {
    window.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}

// Importing from a zip would compile each module twice, on every visit. Ours is not deflated.
function unpack(FS, zip) {
  const view = new DataView(zip);
  const decoder = new TextDecoder();
  for (let at = 0; view.getUint32(at, true) === ZIP_ENTRY; ) {
    const checksum = view.getUint32(at + 14, true);
    const size = view.getUint32(at + 18, true);
    const name = new Uint8Array(zip, at + 30, view.getUint16(at + 26, true));
    const data = new Uint8Array(zip, name.byteOffset + name.length, size);
    // Bytecode is kept while its source's date is the same, so the checksum serves as the date.
    putFile(FS, `${LIBRARY}/${decoder.decode(name)}`, data, (checksum >>> 1) * 1000);
    at = data.byteOffset + size;
  }
}

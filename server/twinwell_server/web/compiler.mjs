// Runs compiler.py in Pyodide, under Node.js or Deno. All of its files are in the same folder.

import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.FS.writeFile("sources.zip", readFileSync("sources.zip"));
python.runPython(readFileSync("compiler.py", "utf8"));
writeFileSync("bytecode.zip", python.FS.readFile("bytecode.zip"));

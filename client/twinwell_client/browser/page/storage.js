// What outlasts the page. Where the browser refuses storage, the game runs without it.

import { Seats } from "./seats.js";

const STORE = "files";
const AS_STORED = 0; // the date of a file that has not changed since
const PLAIN_FILE = 0o100666;
const SECRET = "/profile/identities/secret";
const SEAT = /\/seat-[^/]*$/;

// Straight into Emscripten's nodes: `FS.writeFile` would take a phone a quarter of a second longer.
export function putFiles(FS, files) {
  const folders = new Map();
  for (const { path, data, date = AS_STORED } of files) {
    const at = path.lastIndexOf("/");
    const [above, name] = [path.slice(0, at), path.slice(at + 1)];
    if (!folders.has(above)) {
      FS.mkdirTree(above);
      folders.set(above, FS.lookupPath(above).node);
    }
    const folder = folders.get(above);
    const file = folder.contents[name] ?? folder.node_ops.mknod(folder, name, PLAIN_FILE, 0);
    Object.assign(file, { contents: data, usedBytes: data.length, mtime: date });
  }
}

function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

// A folder of Python's, kept in IndexedDB. Emscripten's own IDBFS writes a whole folder back, so
// two tabs would delete each other's files.
export class Folder {
  lasts = true;

  constructor(root) {
    this.root = root;
    this.paths = new Set();
    this.stored = this.read().catch(() => {
      this.lasts = false;
      return [];
    });
  }

  async read() {
    const opening = indexedDB.open(this.root);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
    this.database = await answer(opening);
    await this.prepare?.();
    return answer(this.database.transaction(STORE).objectStore(STORE).getAll());
  }

  async mount(FS) {
    const stored = await this.stored;
    this.FS = FS;
    FS.mkdirTree(this.root);
    this.apply(stored);
  }

  // A change with no data is a file that has gone.
  apply(changes) {
    putFiles(
      this.FS,
      changes.filter(({ data }) => data),
    );
    for (const { path, data } of changes) {
      if (data) {
        this.paths.add(path);
      } else if (this.paths.delete(path) && this.FS.analyzePath(path).exists) {
        this.FS.unlink(path);
      }
    }
  }

  *files(folder = this.root) {
    for (const name of this.FS.readdir(folder).filter((name) => !name.startsWith("."))) {
      const path = `${folder}/${name}`;
      const { mode, mtime } = this.FS.stat(path);
      if (this.FS.isDir(mode)) yield* this.files(path);
      else yield { path, changed: Number(mtime) !== AS_STORED };
    }
  }

  takeChanges() {
    const files = [...this.files()];
    const before = this.paths;
    this.paths = new Set(files.map(({ path }) => path));
    const changes = [...before].filter((path) => !this.paths.has(path)).map((path) => ({ path }));
    for (const { path } of files.filter(({ changed }) => changed)) {
      changes.push({ path, data: this.FS.readFile(path) });
      this.FS.utime(path, AS_STORED, AS_STORED);
    }
    return changes;
  }

  save(changes = this.takeChanges()) {
    if (!this.lasts || !changes.length) return;
    try {
      const transaction = this.database.transaction(STORE, "readwrite");
      const store = transaction.objectStore(STORE);
      transaction.onabort = () => this.onFailure?.();
      for (const change of changes) {
        if (change.data) store.put(change);
        else store.delete(change.path);
      }
      transaction.commit();
    } catch {
      this.onFailure?.(); // the player has cleared this site's data
    }
  }
}

// Tabs share their changes with each other, except for their seat files.
export class Profile extends Folder {
  // A tab that only looks on must not take over the seat of one that is reloading.
  constructor(mayPlay) {
    super("/profile");
    this.seats = mayPlay ? new Seats() : null;
    this.others = new BroadcastChannel(this.root);
    const mounted = new Promise((resolve) => {
      this.onMounted = resolve;
    });
    this.others.onmessage = ({ data }) => mounted.then(() => this.apply(data));
  }

  // The store keeps whichever came first, so tabs that start together are still one player.
  prepare() {
    const transaction = this.database.transaction(STORE, "readwrite");
    const data = crypto.getRandomValues(new Uint8Array(32));
    transaction.objectStore(STORE).add({ path: SECRET, data });
    return new Promise((resolve) => {
      transaction.oncomplete = transaction.onabort = resolve;
    });
  }

  async mount(FS) {
    await super.mount(FS);
    this.apply(this.seats?.takeOver() ?? []);
    this.onMounted();
  }

  save() {
    const shared = [];
    for (const change of this.takeChanges()) {
      if (SEAT.test(change.path)) this.seats?.change(change);
      else shared.push(change);
    }
    super.save(shared);
    if (shared.length) this.others.postMessage(shared);
  }
}

// Small values that the page needs before Python is up. `area` names a storage of the window.
// Where the browser refuses storage, the game runs without it.

export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(key));
  } catch {
    return null;
  }
}

// Null forgets it.
export function note(area, key, value) {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
  } catch {}
}

export function noted() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// Reads and restores what the page keeps in the browser.

/* exported readStorage, writeStorage */

/** @typedef {{name: string, value: string}} Item */

/** Mirrors `OriginStorage` in access/. */
function readStorage() {
  /** @param {Storage} storage */
  const items = (storage) => Object.entries(storage).map(([name, value]) => ({ name, value }));
  return { origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) };
}

/** @param {{localStorage?: Item[], sessionStorage?: Item[]} | null} stored */
function writeStorage(stored) {
  window.name = "";
  sessionStorage.clear();
  for (const { name, value } of stored?.localStorage ?? []) localStorage.setItem(name, value);
  for (const { name, value } of stored?.sessionStorage ?? []) sessionStorage.setItem(name, value);
}

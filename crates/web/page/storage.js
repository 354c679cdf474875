// Reads and restores what the page keeps in the browser.

/* exported readStorage, writeStorage */

/** @typedef {{name: string, value: string}} Item */

/** Mirrors `OriginStorage` in access/. */
function readStorage() {
  /** By index, since an item called `key` or `length` is no property. @param {Storage} storage */
  const items = (storage) => Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "")
    .map((name) => ({ name, value: storage.getItem(name) }));
  return { origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) };
}

/** @param {{localStorage?: Item[], sessionStorage?: Item[]} | null} stored */
function writeStorage(stored) {
  window.name = "";
  sessionStorage.clear();
  for (const { name, value } of stored?.localStorage ?? []) localStorage.setItem(name, value);
  for (const { name, value } of stored?.sessionStorage ?? []) sessionStorage.setItem(name, value);
}

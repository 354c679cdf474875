// Entry of the polyfills for what WebDriver BiDi has no command for. They run in the reader's sandbox, and extend its entry.

import { matches } from "../page/dom.js";
import { reportFaults } from "./faults.js";

/** @returns {Promise<boolean>} Whether a service worker has answered for this page. */
async function clearStorage() {
  const { serviceWorker, storage } = window.navigator;
  const wasIntercepted = Boolean(serviceWorker?.controller);
  localStorage.clear();
  // All but the databases are only there in a secure context.
  await Promise.allSettled([
    forEach(serviceWorker?.getRegistrations(), (registration) => registration.unregister()),
    forEach(window.caches?.keys(), (name) => caches.delete(name)),
    forEach(indexedDB.databases(), ({ name = "" }) => deleteDatabase(name)),
    storage?.getDirectory().then(emptyFolder),
  ]);
  return wasIntercepted;
}

/**
 * @template Item
 * @param {Promise<readonly Item[]> | undefined} items
 * @param {(item: Item) => Promise<unknown>} act
 */
async function forEach(items, act) {
  await Promise.all(Array.from((await items) ?? [], act));
}

/** A deletion that is blocked still comes before whatever the app does next. @param {string} name */
function deleteDatabase(name) {
  const request = indexedDB.deleteDatabase(name);
  return new Promise((resolve) => ["success", "error", "blocked"].forEach((type) => request.addEventListener(type, resolve)));
}

/** @param {any} folder */
async function emptyFolder(folder) {
  const names = folder.keys();
  for (let next = await names.next(); !next.done; next = await names.next()) {
    await folder.removeEntry(next.value, { recursive: true });
  }
}

/**
 * Inserts the text all at once, into whatever has the focus.
 * @param {string} text
 * @param {Document} page
 * @returns {boolean} False if that is out of reach.
 */
function insertText(text, page = document) {
  let focused = page.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (matches(focused, "iframe, frame")) {
    const inner = /** @type {HTMLIFrameElement} */ (focused).contentDocument;
    return inner ? insertText(text, inner) : false;
  }
  // The command fires no `beforeinput`, and some editors take their text from that event.
  const init = { inputType: "insertText", data: text, bubbles: true, cancelable: true, composed: true };
  return !focused?.dispatchEvent(new InputEvent("beforeinput", init)) || page.execCommand("insertText", false, text);
}

/** @param {string} jpeg In base 64, as is the result. @param {number} maxWidth */
async function shrinkPicture(jpeg, maxWidth) {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))]));
  const scale = Math.min(1, maxWidth / picture.width);
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"));
  [canvas.width, canvas.height] = [picture.width * scale, picture.height * scale];
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.65).split(",")[1];
}

/** Where this frame's content is on the screen, if it is shown. */
function cornerOnScreen() {
  const { mozInnerScreenX: x, mozInnerScreenY: y, innerWidth, innerHeight } = /** @type {any} */ (window);
  return innerWidth > 1 && innerHeight > 1 ? { x, y } : null;
}

Object.assign(Reflect.get(globalThis, "__statewalk"), { clearStorage, cornerOnScreen, insertText, reportFaults, shrinkPicture });

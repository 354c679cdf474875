// Gives the page a clipboard of its own, so that copying succeeds and the user's is never read or written.

import { apply, intercept, listenTo, whenSettled } from "./intercept.js";

/** @returns {() => void} Makes sure that the keys are still caught, since `document.open` drops listeners. */
export function installClipboard() {
  const { Blob, ClipboardEvent, ClipboardItem, DataTransfer } = window;
  const { defineProperty } = Object;
  const { execCommand } = Document.prototype;
  const { dispatchEvent: dispatch } = EventTarget.prototype;
  /** By MIME type. @type {Map<string, string | Blob>} */
  let content = new Map();

  intercept(window.Clipboard?.prototype, "writeText", async (_, args) => {
    content = new Map([["text/plain", String(args[0])]]);
  });
  intercept(window.Clipboard?.prototype, "write", async (_, args) => {
    const written = new Map();
    for (const item of args[0]) {
      for (const type of item.types) {
        const blob = await item.getType(type);
        written.set(type, type.startsWith("text/") ? await blob.text() : blob);
      }
    }
    content = written;
  });
  intercept(window.Clipboard?.prototype, "readText", async () => content.get("text/plain") ?? "");
  intercept(window.Clipboard?.prototype, "read", async () => {
    /** @type {Record<string, Blob>} */
    const blobs = {};
    content.forEach((data, type) => (blobs[type] = new Blob([data], { type })));
    return content.size > 0 ? [new ClipboardItem(blobs)] : [];
  });
  intercept(window.Permissions?.prototype, "query", (call, args) => {
    if (!/^clipboard-/.test(args[0]?.name)) return call();
    return whenSettled(call(), (status) => status && defineProperty(status, "state", { value: "granted" }));
  });

  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  }

  function selectedText() {
    const { value, selectionStart, selectionEnd } = /** @type {any} */ (focused()) ?? {};
    return typeof selectionStart === "number" ? value.slice(selectionStart, selectionEnd) : String(getSelection() ?? "");
  }

  /**
   * Does what the browser would: fires the event, and acts unless a listener has.
   * @param {string} command "copy", "cut" or "paste".
   * @param {EventTarget} target
   */
  function perform(command, target) {
    const data = new DataTransfer();
    if (command === "paste") content.forEach((text, type) => typeof text === "string" && data.setData(type, text));
    const event = new ClipboardEvent(command, { bubbles: true, cancelable: true, composed: true });
    // Firefox does not take it from the constructor.
    defineProperty(event, "clipboardData", { value: data });
    const isLeftToBrowser = apply(dispatch, target, [event]);
    if (command === "paste") {
      if (isLeftToBrowser && content.has("text/plain")) apply(execCommand, document, ["insertText", false, content.get("text/plain")]);
    } else if (!isLeftToBrowser) {
      content = new Map();
      for (const type of data.types) content.set(type, data.getData(type));
    } else if (selectedText()) {
      content = new Map([["text/plain", selectedText()]]);
      if (command === "cut") apply(execCommand, document, ["delete"]);
    }
  }

  intercept(Document.prototype, "execCommand", (call, args) => {
    const command = String(args[0]).toLowerCase();
    // Browsers let no page paste by itself.
    if (command === "paste") return false;
    if (command !== "copy" && command !== "cut") return call();
    const selected = getSelection()?.anchorNode;
    const isInField = typeof /** @type {any} */ (focused())?.selectionStart === "number";
    perform(command, (isInField ? focused() : selected instanceof Element ? selected : selected?.parentElement) ?? focused() ?? document);
    return true;
  });

  /** A trusted event comes from keys like Control+v, and would reach the user's own clipboard. @param {Event} event */
  function divert(event) {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    perform(event.type, event.composedPath()[0]);
  }

  const guard = () => listenTo(window, ["copy", "cut", "paste"], divert);
  guard();
  return guard;
}

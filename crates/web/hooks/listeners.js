// Keeps a registry of the page's event listeners, and answers the reader's questions about it. See page/events.js.

import { ANSWER_DETAIL, ANSWER_NODE, ASK_LABELS, ASK_LISTENERS, EventKind, KIND_OF_EVENT, LABEL_OF_EVENT } from "../page/events.js";
import { TRACKED_EVENTS, readFrameworks, select } from "./frameworks.js";
import { apply, ignoringErrors, intercept, interceptAccessor, sourceOf } from "./intercept.js";
/** @import { FrameworkHandlers, Handler, Listener } from "./frameworks.js" */

/** Of a node's handlers together. The reader looks in it for selectors and keys. */
const MAX_SOURCE = 8000;

/** @returns {() => void} Listens for the reader's questions again, since `document.open` drops listeners. */
export function trackListeners() {
  const { CustomEvent, MouseEvent, Node } = window;
  const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;

  /** @type {WeakMap<Node, Listener[]>} */
  const registry = new WeakMap();
  /** @type {WeakMap<Node, string>} */
  const lastAnswers = new WeakMap();
  /** @type {Set<Node>} */
  let changed = new Set();
  /** @type {WeakRef<ShadowRoot>[]} */
  let shadowRoots = [];

  /**
   * The window's listeners count as the document's.
   * @param {unknown} target
   * @param {Listener} listener
   * @param {boolean} isAdded
   */
  function note(target, listener, isAdded) {
    const node = (target ?? window) === window ? document : target;
    const { type, slot, callback } = listener;
    if (typeof type !== "string" || !TRACKED_EVENTS[type] || !(node instanceof Node)) return;
    const others = (registry.get(node) ?? []).filter(
      (old) => old.type !== type || old.slot !== slot || (slot !== "property" && old.callback !== callback),
    );
    registry.set(node, isAdded && callback ? [...others, listener] : others);
    changed.add(node);
  }

  /** @param {any[]} args @returns {Listener} */
  function listenerOf([type, callback, options]) {
    return { type, callback, slot: options === true || options?.capture ? "capture" : "bubble" };
  }

  /** The listeners that each signal removes, by their targets. @type {WeakMap<AbortSignal, [WeakRef<object>, WeakRef<Listener>][]>} */
  const removals = new WeakMap();

  /**
   * A signal may outlive many elements. To hold them, or to add a listener for each, would look like a leak in the app.
   * @param {AbortSignal} signal
   * @param {object} target
   * @param {Listener} listener The registry holds it for as long as it matters.
   */
  function removeOnAbort(signal, target, listener) {
    if (!removals.has(signal)) {
      removals.set(signal, []);
      apply(listen, signal, ["abort", onAbort]);
    }
    removals.get(signal)?.push([new WeakRef(target), new WeakRef(listener)]);
  }

  /** @this {AbortSignal} */
  function onAbort() {
    for (const references of removals.get(this) ?? []) {
      const [target, listener] = [references[0].deref(), references[1].deref()];
      if (target && listener) note(target, listener, false);
    }
  }

  intercept(EventTarget.prototype, "addEventListener", (call, args, target) => {
    call();
    const listener = listenerOf(args);
    const signal = args[2]?.signal;
    note(target, listener, !signal?.aborted);
    if (signal) removeOnAbort(signal, target ?? window, listener);
  });
  intercept(EventTarget.prototype, "removeEventListener", (call, args, target) => {
    call();
    note(target, listenerOf(args), false);
  });
  for (const type in TRACKED_EVENTS) {
    for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
      interceptAccessor(owner, `on${type}`, "set", (call, args, target) => (call(), note(target, { type, callback: args[0], slot: "property" }, true)));
    }
  }
  // Most pages detect scrolling this way.
  intercept(IntersectionObserver.prototype, "observe", (call) => {
    note(document, { type: "scroll", callback: true, slot: "bubble" }, true);
    return call();
  });
  intercept(Element.prototype, "attachShadow", (call) => {
    const root = call();
    shadowRoots.push(new WeakRef(root));
    if (root.mode === "closed") changed.add(root);
    return root;
  });

  function liveRoots() {
    shadowRoots = shadowRoots.filter((root) => root.deref());
    return [document, ...shadowRoots.flatMap((root) => root.deref() ?? [])];
  }

  /** @param {Node} node @param {FrameworkHandlers} records @returns {Handler[]} */
  function handlersOf(node, records) {
    const own = (registry.get(node) ?? []).filter((listener) => !records.isDispatcher(node, listener));
    return [...own, ...(records.handlers.get(node) ?? [])];
  }

  /** @param {Node} node @param {string | number} detail */
  function sendAnswer(node, detail) {
    apply(dispatch, window, [new MouseEvent(ANSWER_NODE, { relatedTarget: node })]);
    apply(dispatch, window, [new CustomEvent(ANSWER_DETAIL, { detail })]);
  }

  function answerChanges() {
    const records = readFrameworks(liveRoots());
    const nodes = new Set([...changed, ...records.handlers.keys()]);
    // Frameworks change their handlers without any call that is intercepted, so those nodes are checked next time too.
    changed = new Set(records.handlers.keys());
    changed.add(document);
    for (const node of nodes) {
      const detail = describe(handlersOf(node, records));
      if (lastAnswers.get(node) === detail) continue;
      lastAnswers.set(node, detail);
      sendAnswer(node, detail);
    }
  }

  function answerLabels() {
    const roots = liveRoots();
    const records = readFrameworks(roots);
    for (const root of roots) {
      // This is how a closed root is found.
      sendAnswer(root, 0);
      for (const node of [root, ...root.querySelectorAll("*")]) {
        for (const { type, callback } of handlersOf(node, records)) {
          const label = LABEL_OF_EVENT[type];
          if (!label) continue;
          // Bootstrap 5 notes on a listener which elements it is for.
          const selector = /** @type {any} */ (callback).delegationSelector;
          for (const target of typeof selector === "string" ? select(node, selector) : [node]) sendAnswer(target, label);
        }
      }
    }
  }

  const onAsk = () => ignoringErrors(answerChanges);
  const onAskLabels = () => ignoringErrors(answerLabels);

  function listenForReader() {
    apply(listen, window, [ASK_LISTENERS, onAsk]);
    apply(listen, window, [ASK_LABELS, onAskLabels]);
  }

  listenForReader();
  return listenForReader;
}

/**
 * @param {Handler[]} handlers
 * @returns {string} See `ANSWER_DETAIL`.
 */
function describe(handlers) {
  let [kinds, source, keySource] = [0, "", ""];
  for (const { type, callback } of handlers) {
    const kind = KIND_OF_EVENT[type];
    if (!kind) continue;
    // Vue and Svelte keep the real handler inside a wrapper.
    const wrapper = /** @type {any} */ (callback);
    const inner = sourceOf(wrapper.value) || sourceOf(wrapper.handleEvent) || sourceOf(wrapper[0]) || sourceOf(wrapper);
    const text = typeof callback === "string" ? callback : inner;
    kinds |= kind;
    if (kind === EventKind.KEYS) keySource += text.slice(0, MAX_SOURCE - keySource.length);
    else source += text.slice(0, MAX_SOURCE - source.length);
  }
  return `${kinds}\0${source}\0${keySource}`;
}

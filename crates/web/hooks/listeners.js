// Keeps a register of the page's event listeners, and tells the reader of it when asked.

/* global ASK, HEARING_OF_EVENT, Hears, TELL_HANDLERS, TELL_NODE, apply,
   intercept, interceptSetter, readFrameworks, sourceOf */
/* exported trackListeners */

/** Of a node's handlers together. The reader looks in it for selectors and keys. */
const LONGEST_SOURCE = 8000;

/** @returns {() => void} Makes sure that the reader is heard, since `document.open` drops listeners. */
function trackListeners() {
  const { CustomEvent, MouseEvent, Node } = window;
  const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;

  /** @type {WeakMap<Node, Listener[]>} */
  const register = new WeakMap();
  /** @type {WeakMap<Node, string>} */
  const told = new WeakMap();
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
    if (typeof type !== "string" || !HEARING_OF_EVENT[type] || !(node instanceof Node)) return;
    const others = (register.get(node) ?? []).filter(
      (old) => old.type !== type || old.slot !== slot || (slot !== "property" && old.callback !== callback),
    );
    register.set(node, isAdded && callback ? [...others, listener] : others);
    changed.add(node);
  }

  /** @param {any[]} args @returns {Listener} */
  function listenerOf([type, callback, options]) {
    return { type, callback, slot: options === true || options?.capture ? "capture" : "bubble" };
  }

  intercept(EventTarget.prototype, "addEventListener", (call, args, target) => {
    call();
    const listener = listenerOf(args);
    const signal = args[2]?.signal;
    note(target, listener, !signal?.aborted);
    if (signal) apply(listen, signal, ["abort", () => note(target, listener, false)]);
  });
  intercept(EventTarget.prototype, "removeEventListener", (call, args, target) => {
    call();
    note(target, listenerOf(args), false);
  });
  for (const type in HEARING_OF_EVENT) {
    for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
      interceptSetter(owner, `on${type}`, (target, callback) => note(target, { type, callback, slot: "property" }, true));
    }
  }
  // It is how most pages learn of scrolling.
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

  function answer() {
    shadowRoots = shadowRoots.filter((root) => root.deref());
    const records = readFrameworks([document, ...shadowRoots.flatMap((root) => root.deref() ?? [])]);
    const nodes = new Set([...changed, ...records.handlers.keys()]);
    // Frameworks change their records unseen, so those nodes are looked at next time too.
    changed = new Set(records.handlers.keys());
    changed.add(document);
    for (const node of nodes) {
      const own = (register.get(node) ?? []).filter((listener) => !records.isPlumbing(node, listener));
      const detail = describe([...own, ...(records.handlers.get(node) ?? [])]);
      if (told.get(node) === detail) continue;
      told.set(node, detail);
      apply(dispatch, window, [new MouseEvent(TELL_NODE, { relatedTarget: node })]);
      apply(dispatch, window, [new CustomEvent(TELL_HANDLERS, { detail })]);
    }
  }

  function answerSafely() {
    try {
      answer();
    } catch {
      // The page has broken a built-in, which is no failure of its own.
    }
  }

  const beReady = () => apply(listen, window, [ASK, answerSafely]);
  beReady();
  return beReady;
}

/**
 * @param {Handler[]} handlers
 * @returns {string} See `TELL_HANDLERS`.
 */
function describe(handlers) {
  let [hears, source, keySource] = [0, "", ""];
  for (const { type, callback } of handlers) {
    const kind = HEARING_OF_EVENT[type] ?? 0;
    // Vue and Svelte keep the real handler inside a wrapper.
    const wrapper = /** @type {any} */ (callback);
    const inner = sourceOf(wrapper.value) || sourceOf(wrapper.handleEvent) || sourceOf(wrapper[0]) || sourceOf(wrapper);
    const text = typeof callback === "string" ? callback : inner;
    hears |= kind;
    if (kind === Hears.KEYS) keySource += text.slice(0, LONGEST_SOURCE - keySource.length);
    else source += text.slice(0, LONGEST_SOURCE - source.length);
  }
  return `${hears}\0${source}\0${keySource}`;
}

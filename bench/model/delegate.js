// Runs before an app, and moves its elements' mouse and touch listeners to the document, where no explorer can see
// whom they are for. Options such as `capture` and `once` are lost, and `on…` handlers stay where they are.

const TYPES = ["click", "dblclick", "contextmenu", "mousedown", "mouseup", "mouseover", "mouseout", "pointerdown", "pointerup", "touchstart", "touchend"];

/** @type {Map<string, WeakMap<EventTarget, Set<EventListenerOrEventListenerObject>>>} */
const listeners = new Map(TYPES.map((type) => [type, new WeakMap()]));

for (const [method, change] of /** @type {const} */ ([["addEventListener", "add"], ["removeEventListener", "delete"]])) {
  /** @this {Element} @param {string} type @param {EventListenerOrEventListenerObject} listener @param {any} options */
  Element.prototype[method] = function (type, listener, options) {
    const byElement = listeners.get(type);
    if (!byElement || !listener) return EventTarget.prototype[method].call(this, type, listener, options);
    byElement.set(this, byElement.get(this) ?? new Set()).get(this)?.[change](listener);
  };
}

/** @param {Event} event */
function dispatch(event) {
  for (const node of event.composedPath()) {
    Object.defineProperty(event, "currentTarget", { value: node, configurable: true });
    for (const listener of [...(listeners.get(event.type)?.get(node) ?? [])]) {
      if (typeof listener === "function") listener.call(node, event);
      else listener.handleEvent(event);
    }
    if (event.cancelBubble) break;
  }
  Reflect.deleteProperty(event, "currentTarget");
  if (event.cancelBubble) event.stopImmediatePropagation();
}

for (const type of TYPES) document.addEventListener(type, dispatch, { passive: false });

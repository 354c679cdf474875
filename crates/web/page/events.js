// The kinds of event that matter, and the protocol by which the reader asks the hooks about listeners.
// Both worlds load this module.

export const EventKind = {
  CLICK: 1, DOUBLE: 2, CONTEXT: 4, KEYS: 8, INPUT: 16, PRESS: 32, RELEASE: 64, MOVE: 128, HOVER: 256,
  TOUCH: 512, SWIPE: 1024, WHEEL: 2048, SCROLL: 4096, DROP: 8192, SELECT: 16384,
};

/** @type {Record<string, number | undefined>} */
export const KIND_OF_EVENT = Object.assign(Object.create(null), {
  click: EventKind.CLICK,
  dblclick: EventKind.DOUBLE,
  contextmenu: EventKind.CONTEXT,
  keydown: EventKind.KEYS, keyup: EventKind.KEYS, keypress: EventKind.KEYS,
  input: EventKind.INPUT, change: EventKind.INPUT,
  mousedown: EventKind.PRESS, pointerdown: EventKind.PRESS,
  mouseup: EventKind.RELEASE, pointerup: EventKind.RELEASE,
  mousemove: EventKind.MOVE, pointermove: EventKind.MOVE,
  mouseover: EventKind.HOVER, mouseenter: EventKind.HOVER, pointerover: EventKind.HOVER, pointerenter: EventKind.HOVER,
  touchstart: EventKind.TOUCH, touchend: EventKind.TOUCH,
  touchmove: EventKind.SWIPE,
  wheel: EventKind.WHEEL, mousewheel: EventKind.WHEEL,
  scroll: EventKind.SCROLL, scrollend: EventKind.SCROLL,
  drop: EventKind.DROP,
  select: EventKind.SELECT,
});

/**
 * The bits of `Event` in the style crate. A listener counts for the event whose gesture fires it.
 * @type {Record<string, number | undefined>}
 */
export const LABEL_OF_EVENT = Object.assign(Object.create(null), {
  click: 1,
  mouseover: 2, mouseenter: 2, pointerover: 2, pointerenter: 2,
  mouseout: 4, mouseleave: 4, pointerout: 4, pointerleave: 4,
  mousedown: 8, pointerdown: 8,
  touchstart: 16,
});

/** A redirect whose address or source holds this is not waited for. */
export const SIGNING_OUT = /(log|sign).?(out|off)/i;

// The worlds share the DOM and nothing else, so they talk by events on the window.
/** Asks for the listeners that have changed. Each answer is an `ANSWER_NODE` and then an `ANSWER_DETAIL`. */
export const ASK_LISTENERS = "statewalk:ask";
/** Asks for every node's labels, which come as the `detail` of `ANSWER_DETAIL`. */
export const ASK_LABELS = "statewalk:labels";
/** Its `relatedTarget` is a node that has listeners, or a closed shadow root. */
export const ANSWER_NODE = "statewalk:node";
/** Its `detail` is that node's `EventKind` bits, its handlers' source and its key handlers' source, joined by NULs. */
export const ANSWER_DETAIL = "statewalk:handlers";

/**
 * Asks the hooks in the page's own world, which answer before this returns.
 * @param {Document} page
 * @param {string} question `ASK_LISTENERS` or `ASK_LABELS`.
 * @param {(node: Node, detail: any) => void} onAnswer
 */
export function askHooks({ defaultView: view }, question, onAnswer) {
  /** @type {Node} */
  let node;
  const onNode = (/** @type {any} */ event) => (node = event.relatedTarget);
  const onDetail = (/** @type {any} */ event) => onAnswer(node, event.detail);
  view?.addEventListener(ANSWER_NODE, onNode);
  view?.addEventListener(ANSWER_DETAIL, onDetail);
  view?.dispatchEvent(new Event(question));
  view?.removeEventListener(ANSWER_NODE, onNode);
  view?.removeEventListener(ANSWER_DETAIL, onDetail);
}

// The kinds of event that matter, and how the two worlds talk about them. Both load this file.

export const Hears = {
  CLICK: 1, DOUBLE: 2, CONTEXT: 4, KEYS: 8, INPUT: 16, PRESS: 32, RELEASE: 64, MOVE: 128, HOVER: 256,
  TOUCH: 512, SWIPE: 1024, WHEEL: 2048, SCROLL: 4096, DROP: 8192, SELECT: 16384,
};

/** @type {Record<string, number | undefined>} */
export const HEARING_OF_EVENT = Object.assign(Object.create(null), {
  click: Hears.CLICK,
  dblclick: Hears.DOUBLE,
  contextmenu: Hears.CONTEXT,
  keydown: Hears.KEYS, keyup: Hears.KEYS, keypress: Hears.KEYS,
  input: Hears.INPUT, change: Hears.INPUT,
  mousedown: Hears.PRESS, pointerdown: Hears.PRESS,
  mouseup: Hears.RELEASE, pointerup: Hears.RELEASE,
  mousemove: Hears.MOVE, pointermove: Hears.MOVE,
  mouseover: Hears.HOVER, mouseenter: Hears.HOVER, pointerover: Hears.HOVER, pointerenter: Hears.HOVER,
  touchstart: Hears.TOUCH, touchend: Hears.TOUCH,
  touchmove: Hears.SWIPE,
  wheel: Hears.WHEEL, mousewheel: Hears.WHEEL,
  scroll: Hears.SCROLL, scrollend: Hears.SCROLL,
  drop: Hears.DROP,
  select: Hears.SELECT,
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

// The worlds share the DOM and nothing else, so they talk by events on the window.
/** The reader wants to know what has changed. The answers come at once. */
export const ASK = "statewalk:ask";
/** The sampler wants every node's labels. They come as the `detail` of `TELL_HANDLERS`. */
export const ASK_LABELS = "statewalk:labels";
/** Its `relatedTarget` is a node that listens, or a closed shadow root. */
export const TELL_NODE = "statewalk:node";
/** Its `detail` is what that node hears, its handlers' source, and that of its key handlers. */
export const TELL_HANDLERS = "statewalk:handlers";

/**
 * Asks the hooks in the page's own world, which answer before this returns.
 * @param {Document} page
 * @param {string} question `ASK` or `ASK_LABELS`.
 * @param {(node: Node, detail: any) => void} onAnswer
 */
export function askHooks({ defaultView: view }, question, onAnswer) {
  /** @type {Node} */
  let node;
  const onNode = (/** @type {any} */ event) => (node = event.relatedTarget);
  const onDetail = (/** @type {any} */ event) => onAnswer(node, event.detail);
  view?.addEventListener(TELL_NODE, onNode);
  view?.addEventListener(TELL_HANDLERS, onDetail);
  view?.dispatchEvent(new Event(question));
  view?.removeEventListener(TELL_NODE, onNode);
  view?.removeEventListener(TELL_HANDLERS, onDetail);
}

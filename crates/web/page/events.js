// The kinds of event that matter, and how the two worlds talk about them. Both load this file.

/* exported Hears, HEARING_OF_EVENT, LABEL_OF_EVENT, ASK, ASK_LABELS, TELL_NODE, TELL_HANDLERS */

const Hears = {
  CLICK: 1, DOUBLE: 2, CONTEXT: 4, KEYS: 8, INPUT: 16, PRESS: 32, RELEASE: 64, MOVE: 128, HOVER: 256,
  TOUCH: 512, SWIPE: 1024, WHEEL: 2048, SCROLL: 4096, DROP: 8192, SELECT: 16384,
};

/** @type {Record<string, number | undefined>} */
const HEARING_OF_EVENT = Object.assign(Object.create(null), {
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
const LABEL_OF_EVENT = Object.assign(Object.create(null), {
  click: 1,
  mouseover: 2, mouseenter: 2, pointerover: 2, pointerenter: 2,
  mouseout: 4, mouseleave: 4, pointerout: 4, pointerleave: 4,
  mousedown: 8, pointerdown: 8,
  touchstart: 16,
});

// The worlds share the DOM and nothing else, so they talk by events on the window.
/** The reader wants to know what has changed. The answers come at once. */
const ASK = "statewalk:ask";
/** The sampler wants every node's labels. They come as the `detail` of `TELL_HANDLERS`. */
const ASK_LABELS = "statewalk:labels";
/** Its `relatedTarget` is a node that listens, or a closed shadow root. */
const TELL_NODE = "statewalk:node";
/** Its `detail` is what that node hears, its handlers' source, and that of its key handlers. */
const TELL_HANDLERS = "statewalk:handlers";

// The widgets that apps build their screens from, and where on the screen each one lands.

/**
 * @typedef {[left: number, top: number, right: number, bottom: number]} Bounds
 *
 * @typedef {object} Widget
 * @property {string} type The class.
 * @property {string} [id] Without a colon, it belongs to the screen's package.
 * @property {string} [text]
 * @property {string} [description]
 * @property {Widget[]} [children]
 * @property {boolean} [isRow] Its children lie side by side.
 * @property {boolean} [isHidden] It is left out of dumps, but counts in its siblings' `index`.
 * @property {boolean} [isDisabled]
 * @property {boolean} [isSelected]
 * @property {boolean} [isChecked] Unless undefined, it is checkable.
 * @property {number} [weight] Its share of its parent's room. The default is 1.
 * @property {Bounds} [bounds]
 * @property {Field} [field]
 * @property {() => void} [onTap]
 * @property {() => void} [onLongPress]
 * @property {(direction: Direction) => void} [onScroll]
 * @property {Record<string, boolean>} [claims] Attributes for the dump, in place of those that follow from the above.
 *
 * @typedef {"up" | "down" | "left" | "right"} Direction Where the content that comes into view lies.
 */

/** The content of a text field, which outlives each drawing of it. */
export class Field {
  cursor = 0;

  /**
   * @param {string} id
   * @param {string} hint
   * @param {{value?: string, isPassword?: boolean}} options
   */
  constructor(id, hint, { value = "", isPassword = false } = {}) {
    this.id = id;
    this.hint = hint;
    this.value = value;
    this.isPassword = isPassword;
  }

  /** @param {string} text */
  insert(text) {
    this.value = this.value.slice(0, this.cursor) + text + this.value.slice(this.cursor);
    this.cursor += text.length;
  }

  deleteBackwards() {
    if (this.cursor === 0) return;
    this.value = this.value.slice(0, this.cursor - 1) + this.value.slice(this.cursor--);
  }

  deleteForwards() {
    this.value = this.value.slice(0, this.cursor) + this.value.slice(this.cursor + 1);
  }

  /** @returns {Widget} */
  get widget() {
    // Android reports an empty field's hint as its text.
    const text = (this.isPassword ? "•".repeat(this.value.length) : this.value) || this.hint;
    return { type: "android.widget.EditText", id: this.id, text, field: this };
  }
}

/** @type {(...children: Widget[]) => Widget} */
export const column = (...children) => ({ type: "android.widget.LinearLayout", children });

/** @type {(...children: Widget[]) => Widget} */
export const row = (...children) => ({ ...column(...children), isRow: true });

/** @type {(...children: Widget[]) => Widget} */
export const frame = (...children) => ({ type: "android.widget.FrameLayout", children });

/** @type {(text: string, more?: Partial<Widget>) => Widget} */
export const label = (text, more) => ({ type: "android.widget.TextView", text, ...more });

/** @type {(text: string, onTap: () => void, more?: Partial<Widget>) => Widget} */
export const button = (text, onTap, more) => {
  const id = text.toLowerCase().replace(/\W+/g, "_");
  return { type: "android.widget.Button", id, text, onTap, ...more };
};

/** A list that shows three of its items at a time. */
export class Pages {
  #first = 0;

  /**
   * @param {string} id
   * @param {Widget[]} items
   * @returns {Widget}
   */
  list(id, items) {
    /** @param {Direction} direction */
    const onScroll = (direction) => {
      if (direction === "down") this.#first = Math.max(0, Math.min(this.#first + 3, items.length - 3));
      if (direction === "up") this.#first = Math.max(0, this.#first - 3);
    };
    const children = items.slice(this.#first, this.#first + 3);
    return { type: "androidx.recyclerview.widget.RecyclerView", id, children, onScroll };
  }
}

/**
 * Shares out each widget's room among its children, unless they have bounds of their own.
 * @param {Widget} widget
 * @param {Bounds} room
 */
export function layOut(widget, room) {
  const bounds = (widget.bounds ??= room);
  const children = shownChildren(widget);
  const [start, end] = widget.isRow ? [0, 2] : [1, 3];
  /** @param {number} index */
  const weightBefore = (index) => children.slice(0, index).reduce((sum, child) => sum + (child.weight ?? 1), 0);
  /** @param {number} index */
  const edge = (index) => Math.round(bounds[start] + ((bounds[end] - bounds[start]) * weightBefore(index)) / weightBefore(children.length));
  children.forEach((child, index) => {
    /** @type {Bounds} */
    const share = [...bounds];
    [share[start], share[end]] = [edge(index), edge(index + 1)];
    layOut(child, share);
  });
}

/** @param {Widget} widget */
export const shownChildren = (widget) => (widget.children ?? []).filter((child) => !child.isHidden);

/**
 * The widgets under a point, in the order in which Android offers them a touch.
 * @type {(widget: Widget, x: number, y: number) => Widget[]}
 */
export const under = (widget, x, y) => {
  const [left, top, right, bottom] = widget.bounds ?? [0, 0, 0, 0];
  if (x < left || x >= right || y < top || y >= bottom) return [];
  return [...shownChildren(widget).reverse().flatMap((child) => under(child, x, y)), widget];
};

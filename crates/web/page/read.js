// Reads the visible page into a widget tree and a list of controls, in one pass.

/* global EVERYWHERE, collapse, describeControl, evidenceFor, heldValue, isControlRole, isElement,
   isInSight, isList, isWithin, nameOf, renderedChildren, roleOf, sightInside */
/* exported readPage, controlElements */

const MOST_WIDGETS = 20_000;
const MOST_CONTROLS = 5_000;
const DEEPEST = 400;
const LONGEST_TEXT = 2_000;
const ENOUGH_FOR_A_NAME = 400;
const UNRENDERED = new Set("head script style template noscript defs symbol title".split(" "));
const [HEADING, LIST, CURRENT] = [1, 2, 4];

/**
 * Mirrors `RawWidget` in reading.rs. An array, since there are thousands.
 * @typedef {[parent: number, role: string, name: string, text: string, value: string, flags: number]} Widget
 */

/**
 * @typedef {object} Surroundings What an element inherits from those around it.
 * @property {number} parent
 * @property {number} depth
 * @property {Sight} sight
 * @property {Sight} absoluteSight For an element that is taken out of the flow.
 * @property {boolean} pointer
 * @property {boolean} insideControl
 * @property {boolean} inert
 */

/** The elements of the latest reading's controls, in its order. @type {HTMLElement[]} */
let controlElements = [];

function readPage() {
  /** @type {Widget[]} */
  const widgets = [];
  /** @type {{element: HTMLElement, control: Control}[]} */
  const found = [];
  /** @type {HTMLElement | undefined} */
  let modal;

  /**
   * @param {HTMLElement} element
   * @param {Surroundings} around
   * @returns {string} The visible text inside it, as far as a name needs.
   */
  function visit(element, around) {
    const tag = element.localName;
    if (UNRENDERED.has(tag) || widgets.length >= MOST_WIDGETS || around.depth > DEEPEST) return "";
    const style = getComputedStyle(element);
    const { display, position } = style;
    if (display === "none") return "";
    const box = element.getBoundingClientRect();
    const sight = sightFor(element, position, around);
    const isShown = style.visibility === "visible" && isInSight(box, sight);
    if (!isShown && (tag === "iframe" || tag === "frame")) return "";

    const role = roleOf(element);
    const holdsRows = isList(element, role);
    const pointer = style.cursor === "pointer";
    // A list's pointer cursor is meant for its rows, and a box without size has none to show.
    const passesPointerOn = !around.pointer && (!isShown || (holdsRows && element.childElementCount > 0));
    const index = widgets.length;
    /** @type {Widget} */
    const widget = [around.parent, role, "", "", "", holdsRows ? LIST : 0];
    widgets.push(widget);
    if (tag === "dialog" && element.matches(":modal")) modal = element;
    const innerSight = sightInside(element, style, box, sight);
    const isAnchor = position !== "static" || tag === "html";
    /** @type {Surroundings} */
    const inside = {
      parent: index,
      depth: around.depth + 1,
      sight: innerSight,
      absoluteSight: isAnchor ? innerSight : around.absoluteSight,
      pointer: pointer && !passesPointerOn,
      insideControl: around.insideControl || (isShown && isControlRole(element, role) && !holdsRows),
      inert: around.inert || element.hasAttribute("inert"),
    };

    const controlsBefore = found.length;
    const showsText = isShown || (display === "contents" && style.visibility === "visible");
    let ownText = "";
    let content = tag === "img" && isShown ? (element.getAttribute("alt") ?? "") : "";
    for (const child of renderedChildren(element)) {
      const text = child.nodeType === Node.TEXT_NODE && showsText ? (child.nodeValue ?? "") : "";
      const inner = isElement(child) ? visit(child, inside) : text;
      if (ownText.length < LONGEST_TEXT) ownText += text;
      if (content.length < ENOUGH_FOR_A_NAME) content += inner.slice(0, ENOUGH_FOR_A_NAME);
    }
    widget[3] = collapse(ownText.slice(0, LONGEST_TEXT));
    if (!isShown && !widget[3] && widgets.length === index + 1) widgets.pop();

    if (isShown) {
      const holdsControls = found.length > controlsBefore;
      const startsPointer = inside.pointer && !around.pointer;
      const { insideControl } = around;
      const evidence = evidenceFor(element, { role, startsPointer, holdsControls, insideControl });
      const isControl = evidence && !inside.inert && style.pointerEvents !== "none";
      if (isControl && found.length < MOST_CONTROLS) {
        found.push({ element, control: describeControl(element, style, evidence, index) });
        widget[4] = heldValue(element);
        if (role === "tab" && element.ariaSelected === "true") widget[5] |= CURRENT;
      }
      if (role === "heading") widget[5] |= HEADING;
      if (isControl || role === "heading") widget[2] = nameOf(element, content);
    }
    return display === "inline" ? content : ` ${content} `;
  }

  if (document.documentElement) {
    const [sight, absoluteSight] = [EVERYWHERE, EVERYWHERE];
    const flags = { pointer: false, insideControl: false, inert: false };
    visit(document.documentElement, { parent: -1, depth: 0, sight, absoluteSight, ...flags });
  }
  // A modal dialog makes the rest of the page inert.
  const reachable = found.filter(({ element }) => !modal || isWithin(element, modal));
  reachable.sort((one, other) => one.control.widget - other.control.widget);
  controlElements = reachable.map(({ element }) => element);
  return JSON.stringify({
    url: location.href,
    route: currentRoute(),
    title: collapse(document.title).slice(0, 200),
    widgets,
    controls: reachable.map(({ control }) => control),
  });
}

/**
 * @param {Element} element
 * @param {string} position
 * @param {Surroundings} around
 * @returns {Sight}
 */
function sightFor(element, position, around) {
  if (position === "absolute") return around.absoluteSight;
  if (position !== "fixed") return around.sight;
  const view = element.ownerDocument.defaultView ?? window;
  return { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight };
}

/** The path, with the fragment unless that only points at a place on the page. */
function currentRoute() {
  const fragment = location.hash.replace(/\?.*/, "");
  const anchor = fragment.slice(1);
  const isPlace = document.getElementById(anchor) || document.getElementsByName(anchor).length > 0;
  const isRoute = !["", "/", "!", "!/", "top"].includes(anchor) && !isPlace;
  return (location.pathname + (isRoute ? fragment : "")).slice(0, 500);
}

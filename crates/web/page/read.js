// Takes a snapshot of the visible page in one pass: a tree of widgets, the controls, the text and the location.

import { FOR_KEYS, isControlRole, nameOf, roleOf } from "./aria.js";
import { listControls } from "./controls.js";
import { boxOf, childElements, collapse, hashOf, isElement, matches, renderedChildren, shadowOf } from "./dom.js";
import { EventKind, SIGNING_OUT } from "./events.js";
import { choosePlain, evidenceFor, isPlain, isSure } from "./evidence.js";
import { currentValue } from "./fields.js";
import { addHoverHosts, beginHoverHosts, takeNewSheets } from "./hover.js";
import { NO_DELEGATION, delegationInside, listenersOf, listenersWithRoots, refreshListeners } from "./listeners.js";
import { isVerbatim, markerOf, openDialogOf } from "./marks.js";
import { beginSignatures } from "./signature.js";
import { DATE, MASKED, TextCollector, showsRelativeTime } from "./text.js";
import { UNCLIPPED, clipFor, clipInside, overlapsClip } from "./visibility.js";
/** @import { ElementInfo, FoundElement } from "./evidence.js" */
/** @import { Delegation } from "./listeners.js" */
/** @import { Clip } from "./visibility.js" */

const MAX_WIDGETS = 20_000;
const MAX_CONTROLS = 5_000;
const MAX_DEPTH = 400;
/** The same as `REDIRECT_TIMEOUT` in executor.rs, less the time to load. */
const MAX_REDIRECT_SECONDS = 15;
const MAX_TEXT = 2_000;
const MAX_NAME_CONTENT = 400;
/** A scroller with more pixels than this for each element in it is taken for a virtual list. */
const VIRTUAL_LIST_PIXELS = 150;
const MAX_WHOLE_PAGE_ELEMENTS = 10_000;
const KEPT_OF_A_KIND = 30;
const MAX_DISTINCT_NAMES = 1_500;
const NAMED_TAGS = new Set(["a", "button", "summary", "label", "h1", "h2"]);
const LIST_ROLES = new Set("list rowgroup listbox tree grid table feed log".split(" "));
/** Any element with this many similar children counts as a list. */
const MIN_ALIKE_ROWS = 3;
const UNRENDERED = new Set("head script style template noscript defs symbol title".split(" "));
const [HEADING, LIST, CURRENT, DIALOG, LIST_WITH_A_FOOTER] = [1, 2, 4, 8, 16];
/** A heading's level is in the flags' bits from this one up. */
const LEVEL_SHIFT = 5;

/**
 * Mirrors `RawWidget` in snapshot/dom.rs. An array, since there are thousands.
 * @typedef {[parent: number, role: string, name: string, text: string, value: string, flags: number, isVerbatim?: boolean]} Widget
 */

/**
 * @typedef {object} Inherited What an element inherits from those around it.
 * @property {number} parent
 * @property {number} depth
 * @property {Clip} clip
 * @property {Clip} absoluteClip For an element that is taken out of the flow.
 * @property {string} cursor
 * @property {Delegation} delegation
 * @property {boolean} insideControl
 * @property {boolean} inert
 * @property {boolean} inertFrame Its whole document is inert, which not even a modal dialog escapes.
 * @property {boolean} included
 * @property {boolean} excluded
 * @property {boolean} masked
 * @property {boolean} [isRelativeTime] It says how long ago something was.
 * @property {number} [heading] The widget of the heading that it is part of.
 * @property {Set<Element>} [kept] On a very large page, the only children to read.
 */

/**
 * @param {object} options
 * @param {string} options.include The user's selectors, which may be empty.
 * @param {string} options.exclude
 * @param {string} options.mask
 * @param {string[]} options.properties The CSS properties that make a style signature.
 * @param {string} options.strategy
 * @param {boolean} options.hasOwnModel
 * @param {Parameters<typeof beginHoverHosts>[0]} options.sheets
 * @param {boolean} [options.withText]
 * @param {boolean} [options.withMarkup]
 * @param {boolean} [options.clipsByAxis]
 */
export function readPage({ include, exclude, mask, properties, strategy, hasOwnModel, sheets, withText, withMarkup, clipsByAxis }) {
  beginSignatures(properties);
  beginHoverHosts(sheets);
  const collector = withText ? new TextCollector() : undefined;
  /** @type {Widget[]} */
  const widgets = [];
  /** @type {FoundElement[]} */
  const found = [];
  /** @type {FoundElement[]} */
  const plain = [];
  /** @type {Set<Element>} */
  const hoverHosts = new Set();
  /** The text within each element that has placeholders in it. @type {Map<Node, string>} */
  const maskedContents = new Map();
  let sureCount = 0;
  let markup = 0;
  /** @type {HTMLElement[]} */
  const modals = [];
  /** @type {object[]} */
  const markers = [];
  /** @type {object[]} */
  const dialogs = [];

  /**
   * @param {HTMLElement} element
   * @param {Inherited} around
   * @returns {string} The visible text inside it, as far as a name needs.
   */
  function visit(element, around) {
    const tag = element.localName;
    if (UNRENDERED.has(tag)) return "";
    const style = getComputedStyle(element);
    const { display, position, cursor } = style;
    // Firefox gives the areas of an image map no display, and they take clicks all the same.
    if (display === "none" && tag !== "area") return "";
    const isPage = tag === "html";
    const box = boxOf(element);
    const clip = clipFor(element, position, around);
    const isShown = isPage || (style.visibility === "visible" && overlapsClip(box, clip));
    if (!isShown && (tag === "iframe" || tag === "frame")) return "";
    if (isPage && strategy === "default") refreshListeners(element.ownerDocument);
    const shadow = shadowOf(element);
    if (withMarkup && (isPage || shadow)) markup = hashOf(markup + (shadow ?? element).innerHTML);
    if (isPage || shadow) addHoverHosts(shadow ?? element.ownerDocument, hoverHosts);

    const role = roleOf(element, FOR_KEYS);
    const holdsRows = isList(element, role);
    // A list's cursor is meant for its rows, and a box without size has none to show.
    const passesCursorOn = !isShown || (holdsRows && element.childElementCount > 0);
    const index = widgets.length;
    /** @type {Widget} */
    const widget = [around.parent, role, "", "", "", holdsRows ? LIST : 0];
    widgets.push(widget);
    // A pager appears among the rows once there are enough of them, and a baseline must still know them for rows.
    if (withText && !holdsRows && element.childElementCount > MIN_ALIKE_ROWS && areAlike([...childElements(element)].slice(0, -1))) widget[5] |= LIST_WITH_A_FOOTER;
    const isModal = tag === "dialog" && matches(element, ":modal");
    if (isModal) modals.push(element);
    if (tag === "dialog" || role === "dialog" || role === "alertdialog") widget[5] |= DIALOG;
    const listeners = listenersWithRoots(element, shadow);
    const innerClip = clipInside(element, style, box, clip, clipsByAxis);
    const insideControl = around.insideControl || (isShown && isControlRole(element, role) && !holdsRows);
    /** @type {Inherited} */
    const inside = {
      parent: index,
      depth: around.depth + 1,
      clip: innerClip,
      absoluteClip: position !== "static" || isPage ? innerClip : around.absoluteClip,
      cursor: passesCursorOn ? around.cursor : cursor,
      delegation: delegationInside(isPage ? NO_DELEGATION : around.delegation, listeners, isPage || fillsThePage(element)),
      insideControl,
      inert: (isModal ? around.inertFrame : around.inert) || element.hasAttribute("inert"),
      inertFrame: isPage ? around.inert : around.inertFrame,
      included: around.included || matches(element, include),
      excluded: around.excluded || (exclude !== "" && matches(element, exclude)),
      masked: around.masked || (withText === true && mask !== "" && matches(element, mask)),
      isRelativeTime: around.isRelativeTime || (withText === true && showsRelativeTime(element, shadow)),
      heading: role === "heading" ? index : around.heading,
      kept: isPage ? sampleLargePage(element.ownerDocument) : insideControl || shadow ? undefined : around.kept,
    };

    const [foundBefore, plainBefore, sureBefore] = [found.length, plain.length, sureCount];
    const showsText = isShown || (display === "contents" && style.visibility === "visible");
    let ownText = "";
    let content = tag === "img" && isShown ? (element.getAttribute("alt") ?? "") : "";
    let masked = content;
    const kept = element.childElementCount > 3 ? inside.kept : undefined;
    const leave = collector?.enter(index);
    for (const child of renderedChildren(element)) {
      const written = child.nodeType === Node.TEXT_NODE && showsText ? (child.nodeValue ?? "") : "";
      const text = !withText || !written.trim() ? written : inside.masked ? MASKED : inside.isRelativeTime ? written.replace(written.trim(), DATE) : written;
      collector?.add(inside.heading ?? index, text);
      const isRead = isElement(child) && (!kept || kept.has(child)) && widgets.length < MAX_WIDGETS && inside.depth <= MAX_DEPTH;
      if (isElement(child) && !isRead && !inside.masked && !UNRENDERED.has(child.localName)) collector?.addUnread(child, mask);
      const inner = isRead ? visit(child, inside) : written;
      if (ownText.length < MAX_TEXT) ownText += written;
      if (content.length < MAX_NAME_CONTENT) content += inner.slice(0, MAX_NAME_CONTENT);
      if (withText && masked.length < MAX_NAME_CONTENT) masked += (isRead ? (maskedContents.get(child) ?? inner) : text).slice(0, MAX_NAME_CONTENT);
    }
    widget[3] = collapse(ownText.slice(0, MAX_TEXT));
    const descendants = widgets.length - index - 1;
    if (!isShown && !widget[3] && descendants === 0) widgets.pop();
    const spaced = display === "inline" ? content : ` ${content} `;
    if (withText && masked !== content) maskedContents.set(element, display === "inline" ? masked : ` ${masked} `);
    leave?.(tag === "br" || !(display.startsWith("inline") || display === "contents"));
    if (!isShown) return spaced;

    if (widget[3] && isVerbatim(element, style)) widget[6] = true;
    const [marker, dialog] = [markerOf(element, widget[3]), widget[5] & DIALOG && openDialogOf(element, index)];
    if (marker) markers.push(marker);
    if (dialog) dialogs.push(dialog);
    if (role === "heading") [widget[2], widget[5]] = [nameOf(element, FOR_KEYS, content), widget[5] | HEADING | (levelOf(element) << LEVEL_SHIFT)];
    const kinds = listeners.reduce((all, each) => all | each.kinds, 0);
    if (kinds & EventKind.SCROLL && !inside.kept && element.scrollHeight > Math.max(VIRTUAL_LIST_PIXELS * descendants, 3 * element.clientHeight)) {
      for (const row of [...found.slice(foundBefore), ...plain.slice(plainBefore)]) row.info.isVirtual = true;
    }
    /** @type {ElementInfo} */
    const info = {
      element, style, box, role, content, listeners, kinds,
      widget: index,
      delegation: isPage ? NO_DELEGATION : around.delegation,
      startsCursor: inside.cursor === around.cursor ? "" : cursor,
      holdsControls: sureCount > sureBefore,
      insideControl: around.insideControl,
      isLeaf: widget[3] !== "" || descendants === 0,
      revealsOnHover: hoverHosts.has(element),
      isMasked: inside.masked,
      maskedContent: maskedContents.get(element),
      isExcluded: inside.excluded || !inside.included,
    };
    const evidence = evidenceFor(info, strategy);
    // Even a disabled field's value may identify the page, as a record's name does.
    if (!evidence && role === "textbox") widget[4] = currentValue(element);
    if (!evidence || (inside.inert && index > 0) || (style.pointerEvents === "none" && !isPage)) return spaced;
    if (style.getPropertyValue("interactivity") === "inert" && !isPage) return spaced;
    if (isSure(evidence)) {
      sureCount++;
      leave?.(true);
      // The icon and label of a button are not controls of their own, though the rows of a list may be.
      if (!holdsRows && (cursor === "pointer" || plain.length - plainBefore <= 1)) plain.length = plainBefore;
      widget[4] = currentValue(element);
      if (role === "tab" && element.ariaSelected === "true") widget[5] |= CURRENT;
    }
    if (isPlain(evidence)) plain.push({ info, evidence });
    else if (found.length < MAX_CONTROLS || isPage) found.push({ info, evidence });
    return spaced;
  }

  if (document.documentElement) {
    const [clip, absoluteClip] = [UNCLIPPED, UNCLIPPED];
    const flags = { insideControl: false, inert: false, inertFrame: false, included: include === "", excluded: false, masked: false };
    visit(document.documentElement, { parent: -1, depth: 0, clip, absoluteClip, cursor: "auto", delegation: NO_DELEGATION, ...flags });
  }
  const controls = listControls([...found, ...choosePlain(plain)], modals, strategy, hasOwnModel);
  const title = collapse(document.title).slice(0, 200);
  const text = collector?.finish() ?? { text: [], furtherText: [] };
  return JSON.stringify({ ...readLocation(), ...controls, title, widgets, markers, dialogs, ...text, newSheets: takeNewSheets(), markup: withMarkup ? markup : null });
}

/** @param {HTMLElement} element @param {string} role */
function isList(element, role) {
  if (LIST_ROLES.has(role)) return true;
  if (element.childElementCount < MIN_ALIKE_ROWS || role === "button") return false;
  return areAlike(childElements(element));
}

/** @param {Iterable<Element>} rows */
function areAlike([first, ...others]) {
  return others.every((row) => row.localName === first.localName && row.className === first.className);
}

/** @param {Element} heading */
function levelOf(heading) {
  const level = Number(heading.ariaLevel ?? heading.localName[1]);
  return level >= 1 ? Math.min(level, 7) : 2;
}

/**
 * An app's root listens for the whole page, as the document does.
 * @param {Element} element
 */
function fillsThePage(element) {
  const { body } = element.ownerDocument;
  return element.parentElement === body && /^(app|root|__\w+)$/.test(element.getAttribute("id") ?? "");
}

/**
 * Chooses what to read of a page that is too large to read whole at every step.
 * Keeps the first few and the last of each kind of element, so that an unusual one is read wherever it is.
 * @param {Document} page
 * @returns {Set<Element> | undefined} With their ancestors. Nothing if all is kept.
 */
function sampleLargePage(page) {
  const all = page.querySelectorAll("*");
  if (all.length <= MAX_WHOLE_PAGE_ELEMENTS) return undefined;
  /** @type {Set<Element>} */
  const kept = new Set();
  /** @param {Element | null} element */
  const keep = (element) => {
    for (; element && !kept.has(element); element = element.parentElement) kept.add(element);
  };
  /** @type {Map<string, {count: number, last: Element}>} */
  const kinds = new Map();
  const names = new Set();
  for (let index = 0; index < all.length; index++) {
    const element = all[index];
    const { kinds: listened, hash } = listenersOf(element);
    const marks = element.hasAttributes() ? `${element.getAttributeNames()} ${element.getAttribute("class")}` : "";
    const kind = `${element.localName} ${marks.replace(/\d+/g, "")} ${listened} ${hash}`;
    const count = (kinds.get(kind)?.count ?? 0) + 1;
    kinds.set(kind, { count, last: element });
    const isNamed = (listened || NAMED_TAGS.has(element.localName)) && names.size < MAX_DISTINCT_NAMES;
    const name = isNamed ? kind + element.textContent?.slice(0, 60).replace(/\d+/g, "") : undefined;
    if (count <= KEPT_OF_A_KIND || (name && !names.has(name))) keep(element);
    if (name) names.add(name);
  }
  kinds.forEach(({ last }) => keep(last));
  return kept;
}

/** Where the page is, and how it got there. */
function readLocation() {
  const loadedFrom = performance.getEntriesByType("navigation")[0]?.name;
  const history = /** @type {any} */ (window).navigation;
  const before = history?.entries()[history.currentEntry?.index - 1];
  return {
    url: location.href,
    route: currentRoute(),
    // Not to the empty page that a reset starts from.
    canGoBack: Boolean(before) && !before.url?.endsWith("/__statewalk/blank"),
    isPathByScript: URL.parse(loadedFrom ?? location.href)?.pathname !== location.pathname,
    redirectsSoon: redirectsSoon(),
    isReadByParent: window.frameElement !== null,
  };
}

function redirectsSoon() {
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
  const [, seconds] = /^\s*([\d.]+)\s*[;,\s]\s*\S/.exec(refresh ?? "") ?? [];
  return Number(seconds) <= MAX_REDIRECT_SECONDS && !SIGNING_OUT.test(refresh ?? "");
}

/** The path, with the fragment unless that only points at an anchor on the page. */
function currentRoute() {
  const fragment = location.hash.replace(/\?.*/, "");
  const anchor = fragment.slice(1);
  const isAnchor = document.getElementById(anchor) || document.getElementsByName(anchor).length > 0;
  const isRoute = !["", "/", "!", "!/", "top"].includes(anchor) && !isAnchor;
  return (location.pathname + (isRoute ? fragment : "")).slice(0, 500);
}

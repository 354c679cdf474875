// Decides how long to wait for a page that shows a busy indicator. It searches only the parts of the DOM that have
// changed, and learns which indicators never go away.

import { firstWords, routeOf } from "./background.js";
import { animationsOf, findIndicators, hasControl, holdsASentence, indicatorOf, isBlank, isShown, selectorIfEvident, spinnerOf } from "./indicators.js";
import { clock, listenTo } from "./intercept.js";
/** @import { Background } from "./background.js" */
/** @import { BusyIndicator } from "./indicators.js" */

// In milliseconds. The less evidence of work there is behind an indicator, the sooner it is taken for decoration.
/** While work that is sure to end is under way. */
const MAX_SURE_WORK = 30_000;
/** While an answer may come. */
const MAX_LIKELY_WORK = 10_000;
/** For a page that has loaded and has controls, where a long poll would pass for sure work. */
const MAX_BESIDE_CONTROLS = 5000;
/** The limit when there is no evidence of work. */
const MAX_IDLE_DECLARED = 3000;
const MAX_IDLE_GUESSED = 1500;
/** A longer pause between two checks means that the driver was waiting for a request. */
const MAX_PAUSE = 500;
/** After so many changes, one search of the whole document is cheaper. */
const MAX_CHANGED_NODES = 200;
const MAX_INDICATORS = 500;

/**
 * @typedef {object} WorkEvidence Of work behind an indicator.
 * @property {boolean} isSure A request, a job or a timer of the action is still to end.
 * @property {boolean} isLikely The action has sent something or started a loop, and a result may come of that.
 */

/**
 * @typedef {object} BusyIndicators
 * @property {(records: MutationRecord[]) => void} note
 * @property {() => void} begin Starts a new action.
 * @property {() => boolean} isLoad Whether there has been no action on this page yet.
 * @property {(evidence: WorkEvidence) => boolean} areAwaited Whether the action has shown one that is worth waiting for.
 * @property {() => string | undefined} stuck The selector of one that the action has shown, and that is no longer waited for.
 */

/**
 * @param {Background} background
 * @returns {BusyIndicators}
 */
export function trackBusyIndicators(background) {
  /** Those that are still to be searched. @type {Set<Node>} */
  const added = new Set();
  /** Those of which only an attribute has changed. @type {Set<Node>} */
  const altered = new Set();
  /** The hidden ones too, since any change may show them. @type {Set<Node>} */
  const candidates = new Set();
  /** Those that were shown when the action began. @type {Set<Element>} */
  let old = new Set();
  /** The keys of those that are being waited for. @type {Set<string>} */
  let awaited = new Set();
  /** The action's own, at the last check. @type {BusyIndicator[]} */
  let latest = [];
  let isLoad = true;
  /** The control that the action used. */
  let trigger = "";
  let busySince = 0;
  let workedAt = 0;
  let checkedAt = 0;

  listenTo(window, ["pointerdown", "keydown"], (event) => {
    const { localName, firstChild } = event.composedPath()[0];
    trigger = `${localName} ${firstWords(firstChild?.textContent ?? "")}`;
  });

  /** @param {Node} node */
  function consider(node) {
    if (candidates.size < MAX_INDICATORS && indicatorOf(node)) candidates.add(node);
  }

  function searchChanges() {
    for (const node of added) {
      let outer = node.parentNode;
      while (outer && !added.has(outer)) outer = outer.parentNode;
      if (!outer && node.isConnected) findIndicators(node, consider);
    }
    altered.forEach(consider);
    added.clear();
    altered.clear();
  }

  /** @returns {Set<BusyIndicator>} */
  function shownIndicators() {
    searchChanges();
    /** @type {Set<BusyIndicator>} */
    const shown = new Set();
    for (const node of candidates) {
      const indicator = node.isConnected ? indicatorOf(node) : undefined;
      if (!indicator) candidates.delete(node);
      else if (isShown(indicator)) shown.add(indicator);
    }
    for (const animation of animationsOf(document)) {
      const indicator = spinnerOf(animation);
      if (indicator && isShown(indicator)) shown.add(indicator);
    }
    return shown;
  }

  /** @param {Node} node */
  function noteAdded(node) {
    added.add(added.size < MAX_CHANGED_NODES ? node : node.isConnected ? node.getRootNode() : document);
  }

  return {
    note(records) {
      for (let index = 0; index < records.length; index++) {
        const { type, target, addedNodes } = records[index];
        if (type === "childList") addedNodes.forEach(noteAdded);
        else if (type === "attributes" && altered.size < MAX_CHANGED_NODES) altered.add(target);
        else noteAdded(target);
      }
    },
    begin() {
      [isLoad, trigger, old, awaited] = [false, "", new Set(), new Set()];
      latest = [];
      for (const { element } of shownIndicators()) old.add(element);
    },
    stuck: () => (awaited.size > 0 ? undefined : latest.map(selectorIfEvident).find(Boolean)),
    isLoad: () => isLoad,
    areAwaited({ isSure, isLikely }) {
      const [now, before] = [clock(), awaited];
      const isUnusable = isLoad && window === window.top && location.protocol.startsWith("http") && !hasControl();
      /** The keys of the action's indicators, each with how long it may stay without sure work. @type {Map<string, number>} */
      const limits = new Map();
      // Most pages start loops and open sockets as they load, so that says little of a page that can be used.
      const declaredLimit = isLikely && (!isLoad || isUnusable) ? MAX_LIKELY_WORK : MAX_IDLE_DECLARED;
      const guessedLimit = isLikely && !isLoad ? MAX_LIKELY_WORK : MAX_IDLE_GUESSED;
      latest = [];
      for (const indicator of shownIndicators()) {
        const { key, element, isDeclared } = indicator;
        if (old.has(element)) continue;
        latest[latest.length] = indicator;
        limits.set(key, isDeclared ? declaredLimit : !isLikely && holdsASentence(element) ? 0 : guessedLimit);
      }
      if (isUnusable && isBlank()) limits.set("blank page", declaredLimit);
      else if (isUnusable) limits.set("page without controls", isLikely ? MAX_IDLE_GUESSED : 0);

      if (before.size === 0) busySince = now;
      if (before.size === 0 || isSure || now - checkedAt > MAX_PAUSE) workedAt = now;
      checkedAt = now;
      const isOverdue = now - busySince >= (isLoad && !isUnusable ? MAX_BESIDE_CONTROLS : isLoad ? MAX_LIKELY_WORK : MAX_SURE_WORK);
      awaited = new Set();
      before.forEach((key) => limits.has(key) || background.add(`ended ${key}`));
      limits.forEach((limit, key) => {
        // One spinner may serve the whole app, and be stuck after just one control.
        const here = `${key} at ${routeOf(location.pathname)} after ${trigger}`;
        if (background.has(here)) return;
        const isDecoration = background.has(key) && !background.has(`ended ${key}`);
        // It may still be a real indicator where there is work behind it, unless that work has proved endless too.
        if (isDecoration && (background.has(`overdue ${key}`) || (isLoad && !isUnusable))) return;
        if (!isOverdue && (isSure || (!isDecoration && now - workedAt < limit))) {
          awaited.add(key);
        } else if (before.has(key)) {
          background.add(key);
          background.add(here);
          if (isOverdue) background.add(`overdue ${key}`);
        }
      });
      return awaited.size > 0;
    },
  };
}

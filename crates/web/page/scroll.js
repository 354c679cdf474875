// Scrolls lists that make their rows only as they come into view.

/* global controlElements */
/* exported scrollToEnd, scrollThrough */

const MAX_SCREENFULS = 1000;
const MAX_SCROLLING = 3000;
/** A hidden page gets no frames. */
const MAX_FRAME = 100;

/** @param {number} index */
function scrollerAt(index) {
  const element = controlElements[index];
  return element.localName === "html" ? (element.ownerDocument.scrollingElement ?? element) : element;
}

/** @param {number} index */
function scrollToEnd(index) {
  const scroller = scrollerAt(index);
  scroller.scrollTo({ top: scroller.scrollHeight, behavior: "instant" });
  return scroller.scrollTop;
}

/**
 * Scrolls down as a person skims: until something comes that is unlike what was there, or the end.
 * @param {number} index
 */
async function scrollThrough(index) {
  const scroller = scrollerAt(index);
  const isPage = scroller === scroller.ownerDocument.scrollingElement;
  const started = performance.now();
  const known = new Set(Array.from(scroller.querySelectorAll("*"), kindOf));
  let [hasChanged, hasNews] = [false, false];
  const observer = new MutationObserver((records) => {
    hasChanged = true;
    const added = records.flatMap((record) => [record.target, ...record.addedNodes]);
    const elements = /** @type {Element[]} */ (added.filter((node) => node.nodeType === Node.ELEMENT_NODE));
    const inside = [...new Set(elements)].flatMap((element) => [element, ...element.querySelectorAll("*")]);
    hasNews ||= inside.some((element) => element !== scroller && !known.has(kindOf(element)));
  });
  observer.observe(scroller, { subtree: true, childList: true, attributes: true });
  for (let count = 0; count < MAX_SCREENFULS && !hasNews && performance.now() - started < MAX_SCROLLING; count++) {
    const before = scroller.scrollTop;
    scroller.scrollBy({ top: scroller.clientHeight, behavior: "instant" });
    if (scroller.scrollTop === before) break;
    // The browser tells of scrolling once a frame. Most lists need not wait for that.
    hasChanged = false;
    (isPage ? scroller.ownerDocument : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
    await (window.scheduler?.postTask(() => {}, { priority: "background" }) ?? nextFrame());
    if (!hasChanged) await nextFrame();
  }
  observer.disconnect();
  return scroller.scrollTop;
}

/**
 * Rows of one list differ in their text. What a control is called does tell it apart.
 * @param {Element} element
 */
function kindOf(element) {
  const name = element.matches("button, [role=button]") ? element.textContent?.slice(0, 40) : "";
  const attributes = element.getAttributeNames().filter((attribute) => attribute !== "style");
  return `${element.localName} ${attributes} ${element.getAttribute("class")} ${name}`.replace(/\d+/g, "");
}

function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, MAX_FRAME);
  });
}

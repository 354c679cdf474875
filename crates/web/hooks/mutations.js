// Which DOM mutations are observed, and which count as motion: a change that more may follow, so it is worth waiting for.

/** @param {MutationObserver} observer @param {Node} root */
export function observeAll(observer, root) {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** A change of text alone, as of a clock, is no reason to wait. @param {MutationRecord} record */
export function isMotion({ type, addedNodes }) {
  const isText = addedNodes.length === 1 && addedNodes[0].nodeType === Node.TEXT_NODE;
  return type !== "characterData" && !isText;
}

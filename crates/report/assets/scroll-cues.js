// Shades the edges of a box beyond which there is more, and lets the keyboard scroll it.
//
// Phones and macOS hide their scroll bars, so that without this such a box would look complete.

const BOXES = "pre, .scrolls, .rows, .sheet, .proofs, .lines, .finding h3";

/** @param {Element} box */
function update(box) {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = box;
  const beyond = {
    left: scrollLeft,
    right: scrollWidth - clientWidth - scrollLeft,
    above: scrollTop,
    below: scrollHeight - clientHeight - scrollTop,
  };
  const sides = Object.entries(beyond).filter(([, pixels]) => pixels > 1);
  box.setAttribute("data-more", sides.map(([side]) => side).join(" "));
  if (sides.length > 0 && !box.hasAttribute("tabindex")) box.setAttribute("tabindex", "0");
}

export function startScrollCues() {
  // A box in a closed fold has no size until the fold opens.
  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => update(target)));
  for (const box of document.querySelectorAll(BOXES)) {
    sizes.observe(box);
    box.addEventListener("scroll", () => update(box), { passive: true });
    new MutationObserver(() => update(box)).observe(box, { childList: true, subtree: true, attributeFilter: ["style"] });
  }
}

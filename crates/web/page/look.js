// An element's look, as StyleX defines it: its style, without its place and size.

/* global hashOf */
/* exported lookOf */

const LOOK_PROPERTIES = `
  align-content align-items align-self animation-name backface-visibility background-color
  background-image border-bottom-style border-collapse border-left-style border-right-style
  border-top-color border-top-style border-top-width box-shadow box-sizing clear cursor display
  flex-direction flex-grow flex-wrap float font-style font-weight hyphens justify-content
  list-style-position list-style-type mix-blend-mode object-fit opacity outline-style overflow-wrap
  overflow-x overflow-y pointer-events position resize table-layout text-align text-decoration-line
  text-decoration-style text-overflow text-rendering text-size-adjust text-transform touch-action
  transform-style transition-property unicode-bidi user-select visibility white-space will-change
  word-break z-index`
  .trim()
  .split(/\s+/);

/** Reading styles is dear, so each is read again only when the classes change.
 * @type {WeakMap<Element, {classes: string | null, look: number}>} */
const looks = new WeakMap();

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {number} The hash of the values.
 */
function lookOf(element, style) {
  const classes = element.getAttribute("class");
  const known = looks.get(element);
  if (known?.classes === classes) return known.look;
  const values = LOOK_PROPERTIES.map((property) => style.getPropertyValue(property)).join(";");
  // A served folder has another port in each run.
  const look = hashOf(values.replaceAll(location.origin, "").slice(0, 4000));
  looks.set(element, { classes, look });
  return look;
}

// Finds and builds elements, in ways that never parse text as HTML.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The report has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...(Node | string)} children
 */
export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/**
 * @param {number} amount
 * @param {string} noun
 * @param {string} plural
 */
export function countOf(amount, noun, plural = `${noun}s`) {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

/**
 * @param {string} hash
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function link(hash, className, ...children) {
  const made = element("a", className, ...children);
  made.href = `#${hash}`;
  return made;
}

/**
 * The words that a search asks for, in lower case.
 * @param {string} query
 */
export function wordsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * Whether a narrow window has put the details beneath what they are about, and so perhaps out of sight.
 * @param {Element} details
 * @param {Element} subject
 */
export function isBeneath(details, subject) {
  return details.getBoundingClientRect().top >= subject.getBoundingClientRect().bottom - 1;
}

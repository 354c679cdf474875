// Fills in the templates of index.html.

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`No ${type.name} matches ${selector}`);
  return element;
}

/**
 * Writes each text into the element whose `data-text` is its key.
 * @param {ParentNode} root
 * @param {Record<string, string>} texts
 */
export function fill(root, texts) {
  for (const [key, text] of Object.entries(texts)) {
    find(root, `[data-text="${key}"]`, HTMLElement).textContent = text;
  }
}

/**
 * @param {string} id
 * @param {Record<string, string>} [texts]
 * @returns {DocumentFragment}
 */
export function fromTemplate(id, texts = {}) {
  const template = find(document, `template#${id}`, HTMLTemplateElement);
  const fragment = document.importNode(template.content, true);
  fill(fragment, texts);
  return fragment;
}

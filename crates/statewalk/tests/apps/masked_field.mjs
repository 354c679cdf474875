// A field that keeps only the digits of what is typed, and sets them out in its own way. "faulty" has another heading.

const FORM = `<input aria-label="Reference" onchange="value = [...value.replace(/\\D/g, '')].join('/')">
<button onclick="fetch('/save', { method: 'POST' })">Save</button>`;

export default () => ({
  serve: ({ state, page }) => page(`<h1>${state.variant === "faulty" ? "Untitled" : "Invoice"}</h1>${FORM}`),
});

// Reports what was done to a TodoMVC list. An action needs both its real input and its effect on the list.

const CAUSES = { add: "#new-todo", complete: ".toggle, #toggle-all", filter: "#filters", delete: ".destroy" };
const reported = new Set();
let cause = "";
let wasEditing = false;
let before = read();

function read() {
  const rows = [...document.querySelectorAll("#todo-list > li")].filter((row) => row.checkVisibility());
  const titles = rows.map((row) => row.querySelector("label, .title")?.textContent);
  return { length: rows.length, titles: JSON.stringify(titles), done: rows.filter((row) => row.matches(".completed")).length };
}

function judge() {
  if (document.querySelector("#todo-list .editing")) {
    wasEditing = true;
    return;
  }
  const now = read();
  const actions = {
    add: cause === "add" && now.length > before.length,
    edit: wasEditing && cause !== "filter" && now.length === before.length && now.titles !== before.titles,
    complete: cause === "complete" && now.done > before.done,
    filter: cause === "filter" && now.length !== before.length,
    delete: cause === "delete" && now.length < before.length,
  };
  for (const [action, happened] of Object.entries(actions)) {
    if (happened && !reported.has(action) && navigator.sendBeacon(`/__seen/${action}`)) reported.add(action);
  }
  before = now;
  wasEditing = false;
}

/** @param {Event} event */
function noteCause({ isTrusted, target }) {
  if (!isTrusted || !(target instanceof Element)) return;
  cause = Object.entries(CAUSES).find(([, selector]) => target.closest(selector))?.[0] ?? "";
}

for (const type of ["click", "keydown", "input"]) addEventListener(type, noteCause, { capture: true });
new MutationObserver(judge).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

// Shortens and searches the table of routes.

import { byId, element, wordsOf } from "./dom.js";
import { ShortList } from "./short-list.js";
import { loadWhenSeen } from "./thumbnails.js";

/** How many rows each part of the table has at first. */
const LIMITS = { "visited-routes": 10, "unopened-routes": 5 };

export function startRoutes() {
  if (!document.getElementById("routes")) return;
  const lists = Object.entries(LIMITS).flatMap(([id, limit]) => {
    const body = document.getElementById(id);
    if (!(body instanceof HTMLTableSectionElement)) return [];
    const list = new ShortList([...body.rows], limit);
    body.append(element("tr", "rest", Object.assign(element("td", "", list.button), { colSpan: 5 })));
    body.querySelectorAll("img").forEach(loadWhenSeen);
    return [list];
  });

  const searchBox = byId("routes-search", HTMLInputElement);
  searchBox.addEventListener("input", () => {
    const words = wordsOf(searchBox.value);
    const fits = (/** @type {HTMLElement} */ row) => words.every((word) => row.textContent?.toLowerCase().includes(word));
    const found = lists.reduce((sum, list) => sum + list.filter(fits), 0);
    byId("routes-status", HTMLElement).textContent = words.length > 0 ? `${found.toLocaleString("en")} found` : "";
  });
}

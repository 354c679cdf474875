// Two pages share a large style sheet. Only the second has the menu that it opens on hovering, whose link answers 500.
// In "changing", the first page gets a sheet with as many rules, which opens no menu.

const RULES = Array.from({ length: 600 }, (_, index) => `.unused${index} { margin: ${index}px }`).join("\n");
const SHEET = `${RULES}\n.items { display: none }\n.menu:hover .items { display: block }`;
const MENU = `<div class="menu">More<div class="items"><a href="/hidden">Hidden</a></div></div>`;

export default (variant) => ({
  serve({ path, request, send, page }) {
    const isPlain = variant === "changing" && !request.headers.referer?.endsWith("/second");
    if (path === "/large.css") return send(200, "text/css", isPlain ? SHEET.replace(":hover", ".open") : SHEET);
    const body = path === "/" ? `<a href="/second">Second</a>` : MENU;
    return page(`<link rel="stylesheet" href="/large.css"><h1>${path}</h1>${body}`, path === "/hidden" ? 500 : 200);
  },
});

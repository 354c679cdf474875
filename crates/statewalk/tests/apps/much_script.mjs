// Ten pages share a script of 600,000 characters, most of which lie in a branch that never runs. The last page has a
// script of its own, which throws. Pages are isolated from other origins, as Django's are. In "comment" and "header", that
// says where the script's source map is. In "computed" it is no static file, and `state.surplus` counts the requests for it
// that its page did not make.

const PAGES = "alpha bravo charlie delta echo foxtrot golf hotel india juliet".split(" ");
const BIG = `function start(never) { if (never) { ${"document.title += 'abcdefghij';".repeat(20_000)} } }\nstart(false);`;
const LATE = "function late() {\n  throw new Error('late');\n}\ndocument.querySelector('button').onclick = late;\n";
const CACHED = { "cache-control": "max-age=600" };
const MAP = JSON.stringify({ version: 3, sources: ["src/late.ts"], sourcesContent: [LATE], names: [], mappings: "AAAA;AACA;AACA;AACA" });

export default (variant) => ({
  serve({ state, path, send, page }) {
    state.surplus = (state.surplus ?? 0) + (path === "/late.js") - (path === "/juliet");
    if (path === "/late.js" && variant === "computed") return send(200, "text/javascript", LATE);
    if (path === "/late.map") return send(200, "application/json", MAP);
    if (path === "/late.js" && variant === "comment") return send(200, "text/javascript", `${LATE}//# sourceMappingURL=late.map\n`, CACHED);
    if (path === "/late.js" && variant === "header") return send(200, "text/javascript", LATE, { ...CACHED, sourcemap: "/late.map" });
    const script = { "/big.js": BIG, "/late.js": LATE }[path];
    if (script) return send(200, "text/javascript", script, CACHED);
    const links = path === "/" ? PAGES.map((name) => `<a href="/${name}">${name}</a> `).join("") : "";
    const late = path === "/juliet" ? `<button>Go</button><script src="/late.js"></script>` : "";
    return page(`<h1>${path}</h1>${links}<script src="/big.js"></script>${late}`, 200, { "cross-origin-opener-policy": "same-origin" });
  },
});

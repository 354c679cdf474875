// A hub lies behind a long corridor, and each of its rooms is a dead end. `state.entries` counts the visits to the
// first page. The last room answers 500 in "faulty". In "forgetful", a room that is not entered from the
// corridor throws, since it needs the cookie that the corridor sets. In "stateful", the hub itself does.
// In "with_cookie", the last room answers 500 only to those who have that cookie. In "hanging", the hub hangs without it.

const CORRIDOR = ["/", "/porch", "/hall", "/stairs", "/hub"];
const ROOMS = "attic bath cellar den garage kitchen larder study".split(" ");

export default (variant) => ({
  serve({ state, path, request, page }) {
    state.entries = (state.entries ?? 0) + (path === "/");
    const next = CORRIDOR[CORRIDOR.indexOf(path) + 1];
    const script = (when, code = `throw new Error("no cookie")`) => (variant === when && !request.headers.cookie ? `<script>${code}</script>` : "");
    if (path === "/hub") return page(`<h1>Hub</h1>${script("stateful")}${script("hanging", "for (;;);")}${ROOMS.map((room) => `<p><a href="/${room}">${room}</a>`).join("")}`);
    if (CORRIDOR.includes(path)) return page(`<h1>${path}</h1><a href="${next}">On to ${next}</a>`, 200, { "set-cookie": "inside=1" });
    return page(`<h1>${path}</h1>${script("forgetful")}`, (variant === "faulty" || (variant === "with_cookie" && request.headers.cookie)) && path === "/study" ? 500 : 200);
  },
});

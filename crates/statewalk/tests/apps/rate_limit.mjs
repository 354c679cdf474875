// The "limited" server allows 10 pages in 3 seconds, and beyond that says when to come back. It
// notes a request that comes sooner than it has said.

const TREES = "Ash Beech Birch Cedar Elm Fir Hazel Holly Larch Lime Maple Oak Pine Rowan Willow Yew".split(" ");

export default (variant) => ({
  serve({ state, reach, path, page }) {
    if (!(Date.now() < state.until)) Object.assign(state, { until: Date.now() + 3000, left: 10 });
    if (variant === "limited" && --state.left < 0) {
      state.wasDisobeyed ||= state.left < -1;
      return page("Too many requests", 429, { "retry-after": Math.ceil((state.until - Date.now()) / 1000) });
    }
    if (path === "/") return page(`<h1>Trees</h1>${TREES.map((tree) => `<a href="/${tree}">${tree}</a> `).join("")}`);
    reach(path);
    return page(`<h1>${path.slice(1)}</h1><a href="/">Trees</a>`);
  },
});

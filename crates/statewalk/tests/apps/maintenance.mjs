// A few linked pages. "down" shows a maintenance page for each, with status 200.

const NAV = `<nav><a href="/oak">oak</a> <a href="/elm">elm</a></nav>`;

export default () => ({
  serve: ({ state, path, page }) => page(state.variant === "down" ? "<h1>Back soon</h1>" : `${NAV}<h1>Tree ${path}</h1>`),
});

// Each page's footer shows two render times, which are small and so often the same twice in a row.
// "faulty" has the wrong heading on one page.

const NAV = `<nav>${[..."abc"].map((part) => `<a href="/${part}">Part ${part}</a>`).join(" ")}</nav>`;

// Park and Miller's generator, so that every test sees the same series.
let seed = 7;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const millis = () => 1 + Math.floor(-2 * Math.log(random()));

export default () => ({
  serve({ state, path, page }) {
    const heading = state.variant === "faulty" && path === "/b" ? "Untitled" : `Part ${path.slice(1) || "home"}`;
    return page(`${NAV}<h1>${heading}</h1>
      <footer style="display: flex">Page: <strong>${millis() + 2}ms</strong> Template: <strong>${millis()}ms</strong></footer>`);
  },
});

// Pages whose footer holds a link and the number of the build. "rebuilt" has another number,
// and "faulty" also has the wrong heading on one page.

const NAV = `<nav><a href="/oak">oak</a> <a href="/elm">elm</a></nav>`;

export default () => ({
  serve: ({ state: { variant }, path, page }) => page(`${NAV}
    <h1>${variant === "faulty" && path === "/elm" ? "Untitled" : `Tree ${path}`}</h1>
    <details><summary>More on ${path}</summary><button>Pick ${path}</button></details>
    <footer>Build ${variant === "sound" ? 1 : 2} <a href="/">Licences</a></footer>`),
});

// Sheets that the server names and keeps. Each lies within the one before, so they make no list.
// "faulty" has another heading.

const BODY = `<button id="add">Add sheet</button><main id="main"></main>
  <script>
    const nest = (from, to) => (from > to ? "" : "<div><p>Sheet " + from + "</p>" + nest(from + 1, to) + "</div>");
    const show = async (reply) => (main.innerHTML = nest(1, (await reply.json()).count));
    fetch("/sheets").then(show);
    add.onclick = () => fetch("/sheets", { method: "POST" }).then(show);
  </script>`;

export default () => ({
  serve({ state, path, request, page, json }) {
    state.sheets ??= 0;
    if (path !== "/sheets") return page(`<h1>${state.variant === "faulty" ? "Untitled" : "Workbook"}</h1>${BODY}`);
    if (request.method === "POST") state.sheets += 1;
    return json({ count: state.sheets });
  },
});

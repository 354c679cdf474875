// Notes that the server keeps for good. "faulty" answers Add as ever, and saves nothing.

const NAV = `<nav><a href="/">Home</a> <a href="/notes">Notes</a></nav>`;
const FORM = `<form method="post"><input name="text" aria-label="Text" required><button>Add</button></form>`;

export default () => ({
  serve({ state, path, request, body, page, redirect }) {
    state.notes ??= [];
    if (request.method === "POST") {
      const note = (new URLSearchParams(body).get("text") ?? "").replace(/[^\w ]/g, "").slice(0, 20);
      if (state.variant !== "faulty") state.notes.push(note);
      return redirect("/notes");
    }
    const rows = state.notes.map((note) => `<li>${note}</li>`).join("");
    return page(NAV + (path === "/notes" ? `<h1>Notes</h1><ul>${rows}</ul>${FORM}` : "<h1>Home</h1>"));
  },
});

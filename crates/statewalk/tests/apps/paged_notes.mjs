// Notes that the server keeps for good, the oldest first. "crowded" has more than fit on a page,
// and "crowded_and_faulty" has also lost the button below them.

const FORM = `<form method="post"><input name="text" aria-label="Text" required><button>Add</button></form>`;
const ROWS = 30;

export default () => ({
  serve({ state, request, body, page, redirect }) {
    state.notes ??= [];
    if (request.method === "POST") {
      state.notes.push((new URLSearchParams(body).get("text") ?? "").replace(/[^\w ]/g, "").slice(0, 20));
      return redirect("/");
    }
    const isCrowded = state.variant.startsWith("crowded");
    const print = state.variant === "crowded_and_faulty" ? "" : "<button>Print</button>";
    const rows = (isCrowded ? Array(ROWS).fill(state.notes[0]) : state.notes).map((note) => `<li><p>${note}</p><p>Active</p></li>`);
    const next = isCrowded ? `<nav aria-label="Pagination"><a rel="next" href="/?page=2">Next</a></nav>` : "";
    return page(`<h1>Notes</h1>${FORM}<ul>${rows.join("")}</ul>${print}${next}`);
  },
});

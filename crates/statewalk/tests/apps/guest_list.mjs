// A list that the server keeps for good, with the newest guest first.
// "fresh" starts with an empty one, and "small" has no room for more.
// "wrong_cell" stores another table, "no_delete" removes nobody, and "only_one" stores only the first.

const FORM = `<form method="post" action="/add"><input name="name" aria-label="Note" required><button>Invite</button></form>`;

export default () => ({
  serve({ state, path, request, body, page, redirect }) {
    state.guests ??= [];
    if (state.variant === "fresh" && !state.wasEmptied) [state.guests, state.wasEmptied] = [[], true];
    const form = new URLSearchParams(body);
    const isFull = path === "/add" && state.variant === "small";
    if (request.method === "POST" && !isFull) {
      const name = (form.get("name") ?? "").replace(/[<&]/g, "").slice(0, 40);
      if (path === "/add" && state.variant === "only_one" && state.guests.length > 0) return redirect("/");
      if (path === "/add") state.guests.unshift({ name, table: state.variant === "wrong_cell" ? 9 : 4 });
      else if (state.variant !== "no_delete") state.guests.splice(Number(form.get("row")), 1);
      return redirect("/");
    }
    const remove = (row) => `<form method="post" action="/remove"><button name="row" value="${row}">Remove</button></form>`;
    const rows = state.guests.map(({ name, table }, row) => `<li><p>${name}</p><p>Table ${table}</p>${remove(row)}</li>`);
    const list = rows.length > 0 ? `<ul>${rows.join("")}</ul>` : "<p>Nobody yet</p>";
    return page(`<h1>Guests</h1>${isFull ? `<p>No more than ${state.guests.length} guests</p>` : ""}${FORM}${list}`, isFull ? 422 : 200);
  },
});

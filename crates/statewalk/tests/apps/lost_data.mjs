// A list of notes, which shows a new one at once.
//   faulty   the server says yes, and keeps nothing
//   sound    it keeps them
//   tabbed   it keeps them, and a reload goes back to another tab
//   scratch  it is a list that never claims to keep anything
//   chat     it sends questions, which the server does not keep

export default (variant) => ({
  serve({ state, path, request, body, json }) {
    state.notes ??= [];
    if (path !== "/notes") return false;
    if (request.method === "POST" && !["faulty", "chat"].includes(variant)) state.notes = [body];
    return json(state.notes);
  },
  html: `<button id="tab" ${variant === "tabbed" ? "" : "hidden"}>Notes</button>
    <main id="main" ${variant === "tabbed" ? "hidden" : ""}>
      <ul id="list"></ul><form id="form"><input id="text" aria-label="Note" required><button>${variant === "chat" ? "Send" : "Add"}</button></form>
    </main>
    <script>
      const show = (note) => list.replaceChildren(Object.assign(document.createElement("li"), { textContent: note }));
      tab.onclick = () => (main.hidden = false);
      fetch("/notes").then((reply) => reply.json()).then((notes) => notes.forEach(show));
      form.onsubmit = async (event) => {
        event.preventDefault();
        ${variant === "scratch" ? "" : `await fetch("/notes", { method: "POST", body: text.value });`}
        show(text.value);
        form.reset();
      };
    </script>`,
});

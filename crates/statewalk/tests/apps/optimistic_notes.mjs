// A page that shows a note as soon as it has sent it. "faulty" answers as ever, and saves nothing.

const FORM = `<form><input name="text" aria-label="Text" required><button>Add</button></form>
<script>
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    const text = event.target.text.value.replace(/[^\\w ]/g, "").slice(0, 20);
    document.querySelector("ul").appendChild(document.createElement("li")).textContent = text;
    fetch("/notes", { method: "POST", body: text });
    event.target.reset();
  };
</script>`;

export default () => ({
  serve({ state, request, body, page }) {
    state.notes ??= [];
    if (request.method === "POST" && state.variant !== "faulty") state.notes.push(body);
    return page(`<h1>Notes</h1><ul>${state.notes.map((note) => `<li>${note}</li>`).join("")}</ul>${FORM}`);
  },
});

// A profile that is saved unless its avatar is no picture. The server refuses that with status 200.

export default () => ({
  serve({ state, path, request, body, json }) {
    if (path !== "/profile") return false;
    const { motto, type } = request.method === "POST" ? JSON.parse(body) : {};
    if (type && !type.startsWith("image/")) return json({ note: "Pictures only, please" });
    state.motto = motto ?? state.motto ?? "Onward";
    return json({ motto: state.motto, note: "Saved" });
  },
  html: `<form id="form"><input id="motto" aria-label="Motto"><input id="avatar" aria-label="Avatar" type="file" required>
    <button>Save</button></form><p id="note" role="status"></p>
    <script>
      fetch("/profile").then((reply) => reply.json()).then((kept) => (motto.value = kept.motto));
      form.onsubmit = async (event) => {
        event.preventDefault();
        const body = JSON.stringify({ motto: motto.value, type: avatar.files[0].type });
        note.textContent = (await (await fetch("/profile", { method: "POST", body })).json()).note;
      };
    </script>`,
});

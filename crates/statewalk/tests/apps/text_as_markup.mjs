// Shows what was typed. "faulty" takes it for markup, "sound" does not, and "editor" is meant to.

export default (variant) => ({
  html: `<form id="form">
      ${variant === "editor" ? `<textarea id="text" aria-label="Note"></textarea><small>Markdown is allowed</small>` : `<input id="text" aria-label="Note">`}
      <button>Show</button>
    </form>
    <p id="shown" class="note"></p>
    <script>
      form.onsubmit = (event) => {
        event.preventDefault();
        shown.${variant === "sound" ? "textContent" : "innerHTML"} = text.value;
      };
    </script>`,
});

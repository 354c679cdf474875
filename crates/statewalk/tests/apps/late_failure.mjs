// What Export sets going ends after the walk has moved on, and perhaps to another page.
// It fails in a "write", a "read" or a "timer", and not at all in the "sound" app.

const EXPORTS = {
  write: "fetch('/export', { method: 'POST' })",
  read: "fetch('/export')",
  timer: "setTimeout(() => { throw new Error('late') }, 4000)",
  sound: "fetch('/export'), setTimeout(() => {}, 4000)",
};

export default (variant) => ({
  html: `<h1>Reports</h1><button onclick="${EXPORTS[variant]}">Export</button> <a href="/help">Help</a>`,
  serve({ path, send, page }) {
    if (path === "/help") return page(`<h1>Help</h1><a href="/">Reports</a>`);
    return path === "/export" && setTimeout(() => send(variant === "sound" ? 200 : 500, "text/plain", ""), 6000);
  },
});

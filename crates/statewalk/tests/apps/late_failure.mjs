// What Export sets going ends after the walk has moved on, and perhaps to another page.
// It fails in a "write", a "read" or a "timer", and not at all in the "sound" app.
// After "endless," there are also more pages than any run can see.

const EXPORTS = {
  write: "fetch('/export', { method: 'POST' })",
  read: "fetch('/export')",
  timer: "setTimeout(() => { throw new Error('late') }, 4000)",
  sound: "fetch('/export'), setTimeout(() => {}, 4000)",
};

export default (variant) => {
  const [work, isEndless] = [variant.split(",").at(-1), variant.startsWith("endless")];
  const link = (name) => `<a href="/help/${name}">Help ${name}</a>`;
  // The page is left as soon as it is used again, whatever for.
  const leave = isEndless ? "; document.body.innerHTML = links.outerHTML" : "";
  return {
    html: `<h1>Reports</h1><button onclick="${EXPORTS[work]}${leave}">Export</button> <p id="links"><a href="/help">Help</a></p>`,
    serve({ path, send, page }) {
      const topic = path.slice("/help/".length);
      if (path.startsWith("/help")) return page(`<h1>Help</h1>${isEndless ? link(`${topic}x`) + link(`${topic}y`) : `<a href="/">Reports</a>`}`);
      return path === "/export" && setTimeout(() => send(work === "sound" ? 200 : 500, "text/plain", ""), 6000);
    },
  };
};

// The app's bundle is missing ("faulty"), is answered with the app's page ("fallback") or the wrong
// type ("plain"), or draws nothing ("blank"). A script that only its host would add is missing in all of them.

export default (variant) => ({
  html: `<div id="root"></div><script src="/_vercel/insights/script.js"></script><script type="module" src="/assets/main.js"></script>`,
  serve({ path, send }) {
    if (path.startsWith("/_vercel/") || (variant === "faulty" && path === "/assets/main.js")) return send(404, "text/plain", "missing");
    if (path !== "/assets/main.js" || variant === "fallback") return;
    return send(200, variant === "plain" ? "text/plain" : "text/javascript", variant === "blank" ? "" : `root.innerHTML = "<h1>Till</h1><button>Pay</button>"`);
  },
});

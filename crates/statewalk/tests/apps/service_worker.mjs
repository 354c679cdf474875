// A service worker that throws at one message and gets a 500 for another, if the app is "faulty". In both
// apps it passes on the page's requests, of which one fails, and asks for a file that it can do without.

const WORKER = (isFaulty) => `
  oninstall = (event) => event.waitUntil(fetch("/optional.js").then(() => skipWaiting()));
  onactivate = (event) => event.waitUntil(clients.claim());
  onfetch = (event) => event.respondWith(fetch(event.request));
  onmessage = ({ data }) => {
    if (data === "sync") fetch("/sync", { method: "POST" });
    else ${isFaulty ? "null" : "data"}.length;
  };`;

export default (variant) => ({
  html: `<h1>Notes</h1><script>
      navigator.serviceWorker.register("/worker.js");
      const tell = (message) => navigator.serviceWorker.ready.then(({ active }) => active.postMessage(message));
    </script>
    <button onclick="tell('sync')">Sync</button>
    <button onclick="tell('count')">Count</button>
    <button onclick="fetch('http://localhost:' + location.port + '/weather').catch(() => {})">Weather</button>`,
  serve({ path, send }) {
    if (path === "/worker.js") return send(200, "text/javascript", WORKER(variant === "faulty"));
    if (path === "/optional.js") return send(404, "text/plain", "");
    return path === "/sync" && send(variant === "faulty" ? 500 : 200, "text/plain", "");
  },
});

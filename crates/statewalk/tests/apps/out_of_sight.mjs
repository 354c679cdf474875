// Faults that the page's own requests and errors do not show: in a web worker, a socket's handshake, a
// download, and a call whose error lacks the headers for CORS. The "sound" app has none of them.

const WORKER = (isFaulty) => `onmessage = async ({ data }) => {
  if (data === "sum") ${isFaulty ? "null.total" : "postMessage(0)"};
  else postMessage((await fetch("/save", { method: "POST" })).ok);
}`;

export default (variant) => ({
  html: `<h1>Sheet</h1><script>const worker = new Worker("/worker.js")</script>
    <button onclick="worker.postMessage('sum')">Sum</button>
    <button onclick="worker.postMessage('save')">Save</button>
    <button onclick="new Worker('/spelling.js')">Spell</button>
    <button onclick="new WebSocket('ws://' + location.host + '/live')">Share</button>
    <button onclick="fetch('http://localhost:' + location.port + '/rates').catch(() => {})">Rates</button>
    <a download href="/export.csv">Export</a>`,
  serve({ path, send }) {
    const isFaulty = variant === "faulty";
    if (path === "/worker.js") return send(200, "text/javascript", WORKER(isFaulty));
    if (path === "/spelling.js") return send(isFaulty ? 404 : 200, "text/javascript", "");
    return path !== "/" && send(isFaulty ? 500 : 200, "text/plain", "");
  },
});

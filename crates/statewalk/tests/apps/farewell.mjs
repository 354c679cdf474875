// A page tells its worker when it is about to be left, and gets no answer to that. Its link leads to no other page.

const WORKER = `onmessage = ({ data }) => data === "hello" && postMessage("hello");`;
const SCRIPT = `const worker = new Worker("/worker.js");
worker.postMessage("hello");
addEventListener("beforeunload", () => worker.postMessage("close"));`;

export default () => ({
  serve({ path, send, page }) {
    if (path === "/worker.js") return send(200, "text/javascript", WORKER);
    if (path === "/export") return send(204, "text/plain", "");
    return page(`<h1>Report</h1><a href="/export">Export</a><script>${SCRIPT}</script>`);
  },
});

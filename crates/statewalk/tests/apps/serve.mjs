// node serve.mjs NAME VARIANT
// Serves the app in NAME.mjs on a free loopback port, and prints its URL.
//
// An app's default export takes the variant, such as "faulty" or "sound", and gives any of:
//   html     the body of every page
//   client   JSX, which is bundled for production and loaded by that page
//   serve    answers a request, or returns nothing to leave it to `html`
//   socket   takes each WebSocket connection
// They share `state`, which a test reads from /__state. A page calls reach("name") to add to `state.reached`.
// A test changes the running app by /__become?NAME, which sets `state.variant`.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { WebSocketServer } from "ws";

const HEAD = `<!doctype html><meta charset="utf-8"><title>App</title>
<script>function reach(goal) { fetch("/__reach?" + goal, { keepalive: true }); }</script><body>`;

const [name, variant] = process.argv.slice(2);
const app = (await import(`./${name}.mjs`)).default(variant);
const state = { reached: [], variant };

async function bundle(contents) {
  const stdin = { contents, loader: "jsx", resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  const built = await build({ stdin, bundle: true, minify: true, jsx: "automatic", write: false, logLevel: "error" });
  return built.outputFiles[0].text;
}

const script = app.client && (await bundle(app.client));

function reach(goal) {
  if (!state.reached.includes(goal)) state.reached.push(goal);
}

const server = createServer(async (request, response) => {
  const { pathname: path, search, searchParams: query } = new URL(request.url, "http://app");
  const body = await text(request).catch(() => "");
  const send = (status, type, content, headers) =>
    response.writeHead(status, { "content-type": `${type}; charset=utf-8`, ...headers }).end(content);
  const page = (html, status = 200, headers) => send(status, "text/html", HEAD + html, headers);
  const json = (value, status = 200, headers) => send(status, "application/json", JSON.stringify(value), headers);
  const redirect = (location, headers) => response.writeHead(303, { location, ...headers }).end();

  if (path === "/__state") return json(state);
  if (path === "/__become") return (state.variant = search.slice(1)), json(state);
  if (path === "/__reach") return reach(decodeURIComponent(search.slice(1))), response.end();
  if (path === "/favicon.ico") return response.writeHead(204).end();
  if (await app.serve?.({ state, reach, path, query, body, request, response, send, page, json, redirect, server })) return;
  if (script && path === "/app.js") return send(200, "text/javascript", script);
  page(script ? `<div id="root"></div><script src="/app.js"></script>` : app.html);
});

if (app.socket) {
  new WebSocketServer({ server }).on("connection", (socket) => app.socket({ socket: socket.on("error", () => {}), state, reach }));
}
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));

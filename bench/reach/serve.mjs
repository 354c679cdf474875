// Serves a folder, and passes on the events that its pages report to /__seen/EVENT. A test page's goal reports itself.

import { createHash } from "node:crypto";
import { fileAt, listen, readText } from "../runner/index.mjs";

const GOAL = 'new Error("goal")';
const WEBSOCKET_SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

/**
 * Sends a rising price until the browser hangs up.
 * @param {import("node:stream").Writable} stream
 * @param {(text: string) => string | Buffer} frame
 */
function tick(stream, frame) {
  let price = 0;
  const timer = setInterval(() => stream.write(frame(`Price ${price++}`)), 30);
  stream.on("close", () => clearInterval(timer)).on("error", () => stream.destroy());
}

/** @param {string} folder @param {(event: string) => void} onEvent @param {string} [observer] A script of this folder, to put in each page. */
export async function serveObserved(folder, onEvent, observer) {
  const script = observer ? `<script>{${readText(new URL(observer, import.meta.url))}}</script>` : "";
  // Beside files, the replies that the test pages ask of the server of the CLI tests.
  const served = await listen(async (route, response) => {
    const [, first, second] = route.split("/");
    if (first === "__seen") onEvent(second), response.end();
    else if (first === "status") response.end();
    else if (first === "delay") setTimeout(() => response.end(), Number(second));
    else if (first === "attachment") response.writeHead(200, { "content-disposition": "attachment" }).end("Notes");
    else if (first === "events") tick(response.writeHead(200, { "content-type": "text/event-stream" }), (text) => `data: ${text}\n\n`);
    else if (first !== "never") {
      const { headers, isPage, body } = await fileAt(folder, route);
      const reporting = body.includes(GOAL) ? String(body).replace(GOAL, `(navigator.sendBeacon("/__seen/goal"), ${GOAL})`) : body;
      response.writeHead(200, headers).end(isPage ? reporting + script : reporting);
    }
  });
  served.server.on("upgrade", (request, socket) => {
    const accept = createHash("sha1").update(request.headers["sec-websocket-key"] + WEBSOCKET_SALT).digest("base64");
    socket.write(`HTTP/1.1 101 \r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
    tick(socket, (text) => Buffer.from([0x81, text.length, ...Buffer.from(text)]));
  });
  return served;
}

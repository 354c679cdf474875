// The page asks an API on another port, and copes if that fails. The API is "running" or "stopped".

import { once } from "node:events";
import { createServer } from "node:http";

const api = createServer((_, response) => response.writeHead(200, { "access-control-allow-origin": "*" }).end("3 orders"));
await once(api.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${api.address().port}/orders`;

export default (variant) => {
  if (variant === "stopped") api.close();
  return { html: `<h1>Orders</h1><button onclick="fetch('${url}').catch(() => {})">Load</button>` };
};

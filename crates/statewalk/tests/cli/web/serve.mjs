// Serves one page on loopback, and then writes its port to the file `listening`.
//   node serve.mjs PAGE PORT [KEY CERTIFICATE]

import { readFileSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";

const [page, port, key, certificate] = process.argv.slice(2);
const server = key ? https.createServer({ key: readFileSync(key), cert: readFileSync(certificate) }) : http.createServer();
server.on("request", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(page)));
server.listen(Number(port), "127.0.0.1", () => writeFileSync("listening", `${server.address().port}\n`));

// An endless catalogue whose server takes 300 ms to answer. Prints its address.

import { createServer } from "node:http";

const DELAY_MILLIS = 300;
const SHELVES = ["books", "games", "music", "tools"];

/** @param {string[]} trail the shelves that lead to the page */
function page(trail) {
  const links = SHELVES.map((shelf) => `<a href="/${[...trail, shelf].join("/")}">${shelf}</a>`);
  return `<!doctype html><title>Catalogue</title><link rel="icon" href="data:,">
<h1>Catalogue ${trail.join(" ")}</h1><p>${links.join(" ")}</p><a href="/">Home</a>`;
}

const server = createServer((request, response) => {
  const trail = (request.url ?? "").split("/").filter((shelf) => SHELVES.includes(shelf));
  setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end(page(trail)), DELAY_MILLIS);
});

server.listen(0, "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
});

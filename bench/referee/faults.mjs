// Says what is a fault of the app, and when two sightings are one.

/** @typedef {{ cause: string, message: string }} Fault Sightings with the same cause are one fault. */

const MAX_MESSAGE = 200;

/** Without what differs from visit to visit: the query, and the ids of rows and blobs. @param {string} url */
const routeOf = (url) => url.split(/[?#]/)[0].replace(/\/(\d+|[\da-f-]{36})(?=\/|$)/g, "/*");

/**
 * An uncaught error or rejection is known by its innermost place in the app's code. If it has a stack
 * that never enters the app, it is the explorer's own.
 * @param {string} report The message and the stack, as the page's script encodes them.
 * @param {string} host
 * @returns {Fault | undefined}
 */
export function faultOfThrown(report, host) {
  /** @type {string[]} */
  const [text, stack] = JSON.parse(decodeURIComponent(report));
  const message = text.slice(0, MAX_MESSAGE);
  const frames = stack.split("\n").filter((line) => /^\s+at /.test(line));
  if (frames.length === 0) return { cause: message.replace(/"[^"]*"|'[^']*'|\d+/g, "*"), message };
  for (const frame of frames) {
    const place = /^(\S*?)(:\d+:\d+)(\)|$)/.exec(frame.split(`http://${host}`)[1] ?? "");
    if (place) return { cause: routeOf(place[1]) + place[2], message };
  }
}

/**
 * A server's error, or a page that is not there. A missing picture or icon is no fault.
 * @param {{ method?: string, url: string, headers: import("node:http").IncomingHttpHeaders }} request
 * @param {number} status
 * @returns {Fault | undefined}
 */
export function faultOfReply({ method, url, headers }, status) {
  if (status >= 500 || (status === 404 && headers["sec-fetch-dest"] === "document")) {
    return { cause: `${method} ${routeOf(url)}`, message: `status ${status}` };
  }
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { faultOfReply, faultOfThrown } from "./faults.mjs";

/** @param {string} message @param {...string} frames */
function causeOf(message, ...frames) {
  const stack = [message, ...frames.map((frame) => `    at ${frame}`)].join("\n");
  return faultOfThrown(encodeURIComponent(JSON.stringify([message, stack])), "127.0.0.1:80")?.cause;
}

test("an error is known by its innermost place in the app", () => {
  const frames = ["hook (<anonymous>:1:2)", "save (http://127.0.0.1:80/rows/17/edit?tab=2:30:4)", "http://127.0.0.1:80/app.js:5:6"];
  assert.equal(causeOf("TypeError: no", ...frames), "/rows/*/edit:30:4");
});

test("an error that never enters the app is no fault", () => {
  assert.equal(causeOf("TypeError: no", "click (<anonymous>:1:2)"), undefined);
});

test("rejections without a stack are one fault if only their numbers and quotes differ", () => {
  assert.equal(causeOf('no row 3 in "a"'), causeOf('no row 41 in "b"'));
  assert.notEqual(causeOf("no row"), causeOf("no column"));
});

test("a missing page and a server's error are faults, and a missing picture is not", () => {
  /** @param {string} destination @param {number} status */
  const cause = (destination, status) => faultOfReply({ method: "GET", url: "/a/7?b", headers: { "sec-fetch-dest": destination } }, status)?.cause;
  assert.deepEqual([cause("document", 404), cause("empty", 500), cause("image", 404), cause("document", 200)], ["GET /a/*", "GET /a/*", undefined, undefined]);
});

// What adb can open on the device: `exec:`, both kinds of `shell:`, and `sync:`.

import { Reader, allowHangingUp } from "../loopback.mjs";
import { receiveFiles } from "./sync.mjs";

/** @import { Duplex } from "node:stream" */
/** @import { Shell } from "../shell.mjs" */

const [STDIN, STDOUT, STDERR, EXIT, CLOSE_STDIN] = [0, 1, 2, 3, 4];

/**
 * @param {import("../system/device.mjs").Device} device
 * @param {Shell} shell
 * @returns {import("./transport.mjs").Services}
 */
export function services(device, shell) {
  return (name) => {
    const [, kind, options, script] = /^(\w+)([^:]*):(.*)$/s.exec(name) ?? [];
    if (kind === "sync") return (stream) => receiveFiles(device, stream).catch(allowHangingUp);
    if (kind !== "exec" && kind !== "shell") return undefined;

    device.journal("script", { script });
    if (device.faults.strike("silent")) return () => {};
    if (options.includes(",v2")) return (stream) => runInPackets(shell, script, stream).catch(allowHangingUp);
    // The old shell service always has a terminal.
    return (stream) => runMerged(shell, script, stream, kind === "shell");
  };
}

/**
 * @param {Shell} shell
 * @param {string} script
 * @param {Duplex} stream
 * @param {boolean} hasTerminal
 */
function runMerged(shell, script, stream, hasTerminal) {
  const { child, stop } = shell.run(`exec 2>&1\n${script}`);
  stream.on("close", stop).pipe(child.stdin);
  child.stdout.on("data", (chunk) => {
    stream.write(hasTerminal ? Buffer.from(chunk.toString("latin1").replaceAll("\n", "\r\n"), "latin1") : chunk);
  });
  child.on("close", () => stream.end());
}

/**
 * @param {Shell} shell
 * @param {string} script
 * @param {Duplex} stream
 */
async function runInPackets(shell, script, stream) {
  const { child, stop } = shell.run(script);
  stream.on("close", stop);
  child.stdout.on("data", (chunk) => stream.write(packet(STDOUT, chunk)));
  child.stderr.on("data", (chunk) => stream.write(packet(STDERR, chunk)));
  child.on("close", (code) => stream.end(packet(EXIT, Buffer.of(code ?? 137))));

  const reader = new Reader(stream);
  for (;;) {
    const header = await reader.take(5);
    const data = await reader.take(header.readUInt32LE(1));
    if (header[0] === STDIN) child.stdin.write(data);
    if (header[0] === CLOSE_STDIN) child.stdin.end();
  }
}

/**
 * @param {number} kind
 * @param {Buffer} data
 */
function packet(kind, data) {
  const header = Buffer.of(kind, 0, 0, 0, 0);
  header.writeUInt32LE(data.length, 1);
  return Buffer.concat([header, data]);
}

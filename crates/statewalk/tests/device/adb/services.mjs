// What adb can open on the device: `exec:`, both kinds of `shell:`, and `sync:`.

import { Reader, allowHangingUp } from "../loopback.mjs";
import { receiveFiles } from "./sync.mjs";

const [STDOUT, STDERR, EXIT] = [1, 2, 3];

/**
 * @param {import("../system/device.mjs").Device} device
 * @param {import("../shell.mjs").Shell} shell
 * @returns {import("./transport.mjs").Services}
 */
export function services(device, shell) {
  return (name) => {
    const [, kind, options, script] = /^(\w+)([^:]*):(.*)$/s.exec(name) ?? [];
    if (kind === "sync") return (stream) => receiveFiles(device, stream).catch(allowHangingUp);
    if (kind !== "exec" && kind !== "shell") return undefined;

    device.journal("script", { script });
    if (device.faults.strike("silent")) return () => {};
    const hasPackets = options.includes(",v2");
    return async (stream) => {
      const input = new Reader(stream);
      const { out, error, code } = await shell.run({ script, mergesErrors: !hasPackets, readInput: (length) => input.take(length) }, stream);
      if (stream.destroyed) return;
      if (hasPackets) stream.end(Buffer.concat([packet(STDOUT, out), packet(STDERR, error), packet(EXIT, Buffer.of(code))]));
      // The old shell service always has a terminal.
      else if (kind === "shell") stream.end(Buffer.from(out.toString("latin1").replaceAll("\n", "\r\n"), "latin1"));
      else stream.end(out);
    };
  };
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

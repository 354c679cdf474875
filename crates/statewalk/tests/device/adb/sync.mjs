// As much of the file service as `adb push` needs, which is how adb installs before Android 7.

import { Reader } from "../loopback.mjs";
import { isFolder } from "../tools/files.mjs";

/**
 * @param {import("../system/device.mjs").Device} device
 * @param {import("node:stream").Duplex} stream
 */
export async function receiveFiles(device, stream) {
  const reader = new Reader(stream);
  let path = "";
  /** @type {Buffer[]} */
  let parts = [];
  for (;;) {
    const header = await reader.take(8);
    const request = header.toString("latin1", 0, 4);
    // `DONE` has a time in place of a length.
    const data = await reader.take(request === "DONE" ? 0 : header.readUInt32LE(4));
    if (request === "STAT") {
      const file = device.files.get(data.toString());
      const mode = file ? 0o100644 : isFolder(data.toString()) ? 0o40771 : 0;
      stream.write(reply("STAT", mode, file?.length ?? 0, 0));
    } else if (request === "SEND") {
      [path, parts] = [data.toString().replace(/,\d+$/, ""), []];
    } else if (request === "DATA") {
      parts.push(data);
    } else if (request === "DONE") {
      device.files.set(path, Buffer.concat(parts));
      stream.write(reply("OKAY", 0));
    } else {
      return void stream.end();
    }
  }
}

/**
 * @param {string} name
 * @param {number[]} fields
 */
function reply(name, ...fields) {
  return Buffer.concat([Buffer.from(name), Buffer.from(Uint32Array.from(fields).buffer)]);
}

// APKs of the simulated apps: a zip with a real binary manifest, and the app's name in place of its code.

import { deflateRawSync } from "node:zlib";
import { crc32 } from "./crc32.mjs";

const NONE = 0xffffffff;

/** @type {(...values: number[]) => Buffer} */
const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
/** @type {(...values: number[]) => Buffer} */
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/**
 * @param {string} name The app's, among the simulated ones.
 * @param {string} packageName
 * @param {string} [split]
 */
export function writeApk(name, packageName, split) {
  const manifest = binaryManifest({ package: packageName, ...(split && { split }) });
  return zip([
    { path: "AndroidManifest.xml", data: manifest, isDeflated: true },
    { path: "assets/simulated", data: Buffer.from(`<simulated ${name} ${split ?? "base"}>`), isDeflated: false },
  ]);
}

/** @param {Buffer} apk */
export function readApk(apk) {
  const [, name, split] = /<simulated (\S+) (\S+)>/.exec(apk.toString("latin1")) ?? [];
  return name ? { name, split } : undefined;
}

/**
 * One `manifest` element, in the chunks of Android's ResourceTypes.h.
 * @param {Record<string, string>} attributes
 */
function binaryManifest(attributes) {
  const strings = ["manifest", ...Object.entries(attributes).flat()];
  const encoded = strings.map((text) => Buffer.concat([shorts(text.length), Buffer.from(`${text}\0`, "utf16le")]));
  const offsets = encoded.map((_, index) => Buffer.concat(encoded.slice(0, index)).length);
  const padding = Buffer.alloc(Buffer.concat(encoded).length % 4);
  const pool = chunk(0x0001, words(strings.length, 0, 0, 28 + 4 * strings.length, 0), words(...offsets), ...encoded, padding);

  const stringValue = shorts(8, 0x0300);
  const pairs = Object.keys(attributes).map((_, index) => {
    const [name, value] = [1 + 2 * index, 2 + 2 * index];
    return Buffer.concat([words(NONE, name, value), stringValue, words(value)]);
  });
  const start = chunk(0x0102, words(1, NONE), words(NONE, 0), shorts(20, 20, pairs.length, 0, 0, 0), ...pairs);
  return chunk(0x0003, words(), pool, start, chunk(0x0103, words(1, NONE), words(NONE, 0)));
}

/**
 * @param {number} type
 * @param {Buffer} header
 * @param {Buffer[]} body
 */
function chunk(type, header, ...body) {
  const rest = Buffer.concat([header, ...body]);
  return Buffer.concat([shorts(type, 8 + header.length), words(8 + rest.length), rest]);
}

/** @param {{path: string, data: Buffer, isDeflated: boolean}[]} entries */
function zip(entries) {
  let [files, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const { path, data, isDeflated } of entries) {
    const stored = isDeflated ? deflateRawSync(data) : data;
    const facts = Buffer.concat([shorts(20, 0, isDeflated ? 8 : 0, 0, 0x21), crc32(data), words(stored.length, data.length), shorts(path.length, 0)]);
    directory = Buffer.concat([directory, words(0x02014b50), shorts(20), facts, shorts(0, 0, 0), words(0, files.length), Buffer.from(path)]);
    files = Buffer.concat([files, words(0x04034b50), facts, Buffer.from(path), stored]);
  }
  const end = [words(0x06054b50), shorts(0, 0, entries.length, entries.length), words(directory.length, files.length), shorts(0)];
  return Buffer.concat([files, directory, ...end]);
}

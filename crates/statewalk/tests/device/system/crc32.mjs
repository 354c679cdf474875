// The checksum of zip and PNG files.

import { gzipSync } from "node:zlib";

/**
 * In little-endian order. Node 18 gives it out only in gzip's trailer.
 * @param {Buffer} data
 */
export const crc32 = (data) => gzipSync(data, { level: 0 }).subarray(-8, -4);

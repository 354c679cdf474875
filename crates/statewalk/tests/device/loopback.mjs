// Servers that only this machine can reach.

import { once } from "node:events";
import net from "node:net";

/**
 * Listens on a free port.
 * @param {(socket: net.Socket) => void} serve
 */
export async function listen(serve) {
  const server = net.createServer({ noDelay: true }, (socket) => serve(socket.on("error", () => socket.destroy())));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, port: /** @type {net.AddressInfo} */ (server.address()).port };
}

/** Reads exact amounts from a stream of chunks. */
export class Reader {
  #chunks;
  #pending = Buffer.alloc(0);

  /** @param {AsyncIterable<Buffer>} stream */
  constructor(stream) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** @param {number} length */
  async take(length) {
    while (this.#pending.length < length) await this.#fill();
    const taken = this.#pending.subarray(0, length);
    this.#pending = this.#pending.subarray(length);
    return taken;
  }

  /** The text before the next zero byte. */
  async word() {
    while (!this.#pending.includes(0)) await this.#fill();
    return (await this.take(this.#pending.indexOf(0) + 1)).subarray(0, -1).toString();
  }

  async #fill() {
    const next = await this.#chunks.next().catch(() => undefined);
    if (!next || next.done) throw new HungUp();
    this.#pending = Buffer.concat([this.#pending, next.value]);
  }
}

class HungUp extends Error {}

/**
 * The other side may hang up at any time. Anything else is a bug of the device, and ends it.
 * @param {unknown} error
 */
export function allowHangingUp(error) {
  if (!(error instanceof HungUp)) throw error;
}

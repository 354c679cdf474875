// adbd's side of the connection to an adb server: the handshake, and the streams inside it.

import { randomBytes } from "node:crypto";
import { Duplex } from "node:stream";
import { Reader, allowHangingUp, listen } from "../loopback.mjs";

/** @import { Socket } from "node:net" */
/** @import { Device } from "../system/device.mjs" */
/** @typedef {(name: string) => ((stream: Duplex) => void) | undefined} Services */

const AUTH_TOKEN = 1;
const AUTH_PUBLIC_KEY = 3;

/**
 * @param {Device} device
 * @param {Services} services
 */
export async function listenAsDaemon(device, services) {
  const { server, port } = await listen((socket) => {
    const unplug = () => {
      server.close();
      socket.destroy();
    };
    new Transport(device, services, socket, unplug).serve().catch(allowHangingUp);
  });
  return port;
}

class Transport {
  /** @type {Map<number, {stream: Duplex, acknowledged?: () => void}>} */
  #streams = new Map();
  #lastId = 0;

  /**
   * @param {Device} device
   * @param {Services} services
   * @param {Socket} socket
   * @param {() => void} unplug
   */
  constructor(device, services, socket, unplug) {
    this.device = device;
    this.services = services;
    this.socket = socket;
    this.unplug = unplug;
    this.longestPayload = device.api < 24 ? 4096 : 256 * 1024;
    socket.on("close", () => this.#streams.forEach(({ stream }) => stream.destroy()));
  }

  async serve() {
    const reader = new Reader(this.socket);
    for (;;) {
      const header = await reader.take(24);
      const payload = await reader.take(header.readUInt32LE(12));
      this.#receive(header.toString("latin1", 0, 4), header.readUInt32LE(4), header.readUInt32LE(8), payload);
    }
  }

  /**
   * @param {string} command
   * @param {number} theirs
   * @param {number} ours
   * @param {Buffer} payload
   */
  #receive(command, theirs, ours, payload) {
    const open = this.#streams.get(ours);
    switch (command) {
      case "CNXN":
        return this.#greet();
      case "AUTH":
        // After its signatures adb sends its key, and waits for the owner to accept it.
        return theirs === AUTH_PUBLIC_KEY || this.#send("AUTH", AUTH_TOKEN, 0, randomBytes(20));
      case "OPEN":
        return this.#open(theirs, payload.toString().replace(/\0$/, ""));
      case "WRTE":
        open?.stream.push(payload);
        return open && this.#send("OKAY", ours, theirs);
      case "OKAY":
        return open?.acknowledged?.();
      case "CLSE":
        return open?.stream.destroy();
    }
  }

  #greet() {
    const { api, faults } = this.device;
    if (faults.strike("offline")) return;
    if (faults.strike("unauthorized")) return this.#send("AUTH", AUTH_TOKEN, 0, randomBytes(20));
    const features = api < 24 ? "" : "features=shell_v2,cmd";
    const banner = `device::ro.product.name=simulated;ro.product.model=Simulated;ro.product.device=generic;${features}`;
    this.#send("CNXN", api < 28 ? 0x01000000 : 0x01000001, this.longestPayload, Buffer.from(banner));
  }

  /**
   * @param {number} theirs
   * @param {string} name
   */
  #open(theirs, name) {
    if (this.device.faults.strike("unplugged")) return this.unplug();
    const service = this.services(name);
    if (!service) return this.#send("CLSE", 0, theirs);

    const ours = ++this.#lastId;
    const stream = new Duplex({
      read() {},
      write: (chunk, _, done) => this.#write(ours, theirs, chunk, done),
    });
    stream.on("finish", () => stream.destroy());
    stream.on("close", () => this.#streams.delete(ours) && this.#send("CLSE", ours, theirs));
    this.#streams.set(ours, { stream });
    this.#send("OKAY", ours, theirs);
    service(stream);
  }

  /**
   * Each packet must be acknowledged before the next is sent.
   * @param {number} ours
   * @param {number} theirs
   * @param {Buffer} data
   * @param {() => void} done
   */
  #write(ours, theirs, data, done) {
    const open = this.#streams.get(ours);
    if (!open || data.length === 0) return done();
    open.acknowledged = () => this.#write(ours, theirs, data.subarray(this.longestPayload), done);
    this.#send("WRTE", ours, theirs, data.subarray(0, this.longestPayload));
  }

  /**
   * @param {string} command
   * @param {number} first
   * @param {number} second
   * @param {Buffer} payload
   */
  #send(command, first, second, payload = Buffer.alloc(0)) {
    const header = Buffer.alloc(24);
    header.write(command, "latin1");
    const checksum = payload.reduce((sum, byte) => sum + byte, 0);
    const fields = [first, second, payload.length, checksum, ~header.readUInt32LE(0) >>> 0];
    fields.forEach((field, index) => header.writeUInt32LE(field, 4 + 4 * index));
    if (this.socket.writable) this.socket.write(Buffer.concat([header, payload]));
  }
}

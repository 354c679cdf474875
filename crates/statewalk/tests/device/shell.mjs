// Runs commands in a real `sh`, whose PATH holds only the device's tools.

import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Reader, allowHangingUp, listen } from "./loopback.mjs";
import { toolsOf } from "./tools/index.mjs";

/** @import { Device } from "./system/device.mjs" */
/** @typedef {Awaited<ReturnType<typeof openShell>>} Shell */

const SHIM = fileURLToPath(new URL("shim", import.meta.url));
/** Android has these too, but for `bash`, which the shim needs. */
const HOST_TOOLS = ["bash", "sh", "grep", "head", "sleep", "timeout"];

/** @param {string} name */
function onHost(name) {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)).find(existsSync);
}

/** @param {Device} device */
export async function openShell(device) {
  const tools = toolsOf(device.api);
  const { port } = await listen((socket) => answerShim(device, tools, socket).catch(allowHangingUp));

  const home = mkdtempSync(join(tmpdir(), "device-"));
  const bin = join(home, "bin");
  mkdirSync(bin);
  for (const name of tools.keys()) symlinkSync(SHIM, join(bin, name));
  for (const name of HOST_TOOLS) {
    const path = onHost(name);
    if (path) symlinkSync(path, join(bin, name));
  }
  const env = { PATH: bin, HOST_CAT: onHost("cat"), TOOLS_PORT: String(port) };

  /** @type {Set<() => void>} */
  const stoppers = new Set();
  return {
    /** @param {string} script */
    run(script) {
      const child = spawn(join(bin, "sh"), ["-c", script], { argv0: "/system/bin/sh", cwd: home, env, detached: true });
      const stop = () => stoppers.delete(stop) && killGroup(Number(child.pid));
      stoppers.add(stop);
      child.on("close", () => stoppers.delete(stop));
      // A command need not read what it is sent.
      child.stdin.on("error", () => {});
      return { child, stop };
    },
    close() {
      for (const stop of stoppers) stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** @param {number} leader */
function killGroup(leader) {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

/**
 * @param {Device} device
 * @param {ReturnType<typeof toolsOf>} tools
 * @param {import("node:net").Socket} socket
 */
async function answerShim(device, tools, socket) {
  const reader = new Reader(socket);
  const words = [];
  for (let left = Number(await reader.word()); left > 0; left--) words.push(await reader.word());
  const tool = tools.get(words[0]);
  if (!tool) return socket.destroy();

  /** @param {number} length */
  const readInput = (length) => {
    socket.write(`stdin ${length}\n`);
    return reader.take(length);
  };
  device.journal("tool", { words });
  const { out = "", error = "", code = 0 } = await tool(device, words.slice(1), readInput);
  const head = `${error && `stderr\n${error}\0`}${out.length ? "stdout" : "exit"} ${code}\n`;
  socket.end(Buffer.concat([Buffer.from(head), Buffer.from(out)]));
}

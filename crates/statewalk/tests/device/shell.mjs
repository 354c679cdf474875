// Runs commands in a real `sh`, whose PATH holds only the device's tools.

import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Reader, allowHangingUp } from "./loopback.mjs";
import { toolsOf } from "./tools/index.mjs";

/**
 * @import { Duplex } from "node:stream"
 * @import { Device } from "./system/device.mjs"
 * @typedef {{script: string, mergesErrors: boolean, readInput: (length: number) => Promise<Buffer>}} Command
 */

const SHIM = fileURLToPath(new URL("shim", import.meta.url));
/** Android has these too. */
const HOST_TOOLS = ["sh", "grep", "head", "sleep", "timeout"];
/** Each command runs in a subshell, which costs far less than starting a program from Node. */
const LOOP = `while read -r redirection; do
  (eval "exec $redirection"; . "$REPLIES/sh") >"$REPLIES/out" 2>"$REPLIES/error" </dev/null
  printf '%s\\0' end $? >&3
done`;

/** @param {string} name */
const onHost = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)).find(existsSync);

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export class Shell {
  #home = mkdtempSync(join(tmpdir(), "device-"));
  #bin = join(this.#home, "bin");
  /** @type {Set<Session>} */
  #sessions = new Set();
  #device;

  /** @param {Device} device */
  constructor(device) {
    this.#device = device;
    mkdirSync(this.#bin);
    for (const name of toolsOf(device.api).keys()) symlinkSync(SHIM, join(this.#bin, name));
    for (const name of HOST_TOOLS) {
      const path = onHost(name);
      if (path) symlinkSync(path, join(this.#bin, name));
    }
  }

  /**
   * @param {Command} command
   * @param {Duplex} stream If this closes first, the command is killed.
   */
  async run(command, stream) {
    const idle = [...this.#sessions].find(({ isBusy }) => !isBusy);
    const session = idle ?? new Session(this.#device, this.#bin, mkdtempSync(join(this.#home, "session-")));
    this.#sessions.add(session);
    const kill = () => this.#sessions.delete(session) && session.kill();
    stream.on("close", kill);
    const result = await session.run(command).catch(allowHangingUp);
    if (result) stream.off("close", kill);
    return result ?? { out: Buffer.alloc(0), error: Buffer.alloc(0), code: 137 };
  }

  close() {
    for (const session of this.#sessions) session.kill();
    rmSync(this.#home, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** One `sh`, which runs one command at a time. */
class Session {
  isBusy = false;

  /**
   * @param {Device} device
   * @param {string} bin
   * @param {string} folder
   */
  constructor(device, bin, folder) {
    const env = { PATH: bin, HOST_CAT: onHost("cat"), REPLIES: folder };
    this.device = device;
    this.folder = folder;
    this.child = spawn(join(bin, "sh"), ["-c", LOOP], { cwd: folder, env, detached: true, stdio: ["pipe", "ignore", "inherit", "pipe"] });
    this.channel = /** @type {Duplex} */ (this.child.stdio[3]).on("error", () => {});
    this.requests = new Reader(this.channel);
  }

  /** @param {Command} command */
  async run({ script, mergesErrors, readInput }) {
    this.isBusy = true;
    writeFileSync(join(this.folder, "sh"), script);
    this.child.stdin?.write(mergesErrors ? "2>&1\n" : "\n");

    const files = [];
    for (let pid = await this.requests.word(); pid !== "end"; pid = await this.requests.word()) {
      if (pid) files.push(...(await this.#answer(pid, readInput)));
      this.channel.write("\n");
    }
    const code = Number(await this.requests.word());
    // A later tool may get the same pid.
    for (const file of files) rmSync(file, { force: true });
    this.isBusy = false;
    return { out: readFileSync(join(this.folder, "out")), error: readFileSync(join(this.folder, "error")), code };
  }

  kill() {
    process.kill(-Number(this.child.pid), "SIGKILL");
  }

  /**
   * Runs a tool, and writes the script with which its shim ends. Returns the files that it wrote.
   * @param {string} pid
   * @param {Command["readInput"]} readInput
   */
  async #answer(pid, readInput) {
    const words = [];
    for (let left = Number(await this.requests.word()); left > 0; left--) words.push(await this.requests.word());
    this.device.journal("tool", { words });
    const tool = toolsOf(this.device.api).get(words[0]);
    const { out = "", error = "", code = 0 } = (await tool?.(this.device, words.slice(1), readInput)) ?? {};

    const [reply, bytes, draft] = ["", ".bytes", ".draft"].map((ending) => join(this.folder, pid + ending));
    const isText = typeof out === "string" || !out.includes(0);
    if (!isText) writeFileSync(bytes, out);
    const output = isText ? `printf %s ${quoted(out.toString())}` : `"$HOST_CAT" ${quoted(bytes)}`;
    writeFileSync(draft, `${output}; printf %s ${quoted(error)} >&2; exit ${code}`);
    renameSync(draft, reply);
    return isText ? [reply] : [reply, bytes];
  }
}

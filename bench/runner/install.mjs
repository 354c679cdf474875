// Makes sure of tools and jars, through the functions of scripts/lib/setup.sh and peers.sh.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { Failure } from "./messages.mjs";
import { ROOT } from "./processes.mjs";

export const TARGET = process.env.CARGO_TARGET_DIR ?? path.join(ROOT, "target");
const TOOLS = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "statewalk/tools");
/** What an installer may change for the commands that follow. */
const INHERITED = ["PATH", "JAVA_HOME", "RUSTUP_TOOLCHAIN"];

/**
 * Runs shell code that has those functions, and returns what it writes to descriptor 3.
 * It stays in the terminal's foreground, where sudo can ask for a password.
 * @param {string} code
 * @param {string[]} args Its "$@".
 */
export function shell(code, ...args) {
  const script = `set -euo pipefail; source scripts/lib/setup.sh; source scripts/lib/peers.sh
    ${code}
    printf '\\0%s' ${INHERITED.map((name) => `"\${${name}:-}"`).join(" ")} >&3`;
  const { status, signal, output } = spawnSync("bash", ["-c", script, "bash", ...args], { cwd: ROOT, stdio: ["inherit", 2, 2, "pipe"] });
  // The runner's own handler of Ctrl-C comes too late to keep a failed install from being saved as a result.
  if (signal === "SIGINT" || status === 130) process.emit("SIGINT");
  if (status !== 0) throw new Failure(`this failed: ${[code, ...args].join(" ")}`);
  const [answer, ...values] = String(output[3]).split("\0");
  INHERITED.forEach((name, index) => (values[index] ? (process.env[name] = values[index]) : delete process.env[name]));
  return answer.trim();
}

/** Builds an example of a crate, and returns its path. @param {string} crate @param {string} name @param {"release" | "dev"} profile */
export function buildExample(crate, name, profile = "release") {
  shell('need_rust; cargo build --locked "$@"', "--profile", profile, "-p", crate, "--example", name);
  return path.join(TARGET, profile === "dev" ? "debug" : profile, "examples", name);
}

/** For a JVM that runs too briefly to gain from more. */
export const QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/** As in statewalk itself, JAVA_HOME wins over PATH. @param {string} tool */
export const jdk = (tool, home = process.env.JAVA_HOME) => (home ? path.join(home, "bin", tool) : tool);

/** The paths of jars in the user's cache, which it fetches if need be. @param {string[]} artifacts GROUP:NAME:VERSION[:jar:CLASSIFIER] */
export function jars(artifacts, folder = "jars") {
  const files = artifacts.map((artifact) => {
    const [, name, version, , classifier] = artifact.split(":");
    return path.join(TOOLS, folder, `${[name, version, classifier].filter(Boolean).join("-")}.jar`);
  });
  if (!files.every(existsSync)) shell('maven_fetch "$@"', path.join(TOOLS, folder), ...artifacts);
  return files;
}

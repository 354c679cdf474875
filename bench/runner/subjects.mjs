// The web apps of ../subjects/recipes.sh, and the ways to serve them on loopback.

import { once } from "node:events";
import { createServer } from "node:net";
import { shell } from "./install.mjs";
import { Failure } from "./messages.mjs";
import { serve } from "./processes.mjs";

/** @typedef {{ name: string, hasBackend: boolean, user?: string, password?: string }} Subject */

const SCRIPT = "bench/subjects/subject";
const BACKEND_PORT_OFFSET = 1000;
const PYTHON = 'need have_python "Python 3.9 or later, with venv" python_from_apt';
/** @type {Record<string, string>} What installing needs, beside Node. */
const NEEDS = {
  django: PYTHON, wagtail: PYTHON, roundup: PYTHON, piccolo: PYTHON, gitea: "need_command git Git git; have micromamba || give_up micromamba",
};

/** @returns {Subject[]} */
export function allSubjects() {
  const rows = shell(`${SCRIPT} list >&3`).split("\n").map((line) => line.trim().split(" "));
  return rows.map(([name, kind, user, password]) => ({ name, hasBackend: kind === "backend", user, password }));
}

/** Installs it, once. One without a backend is a folder of files, with a first page. @param {string} name */
export function install(name) {
  const [folder, entry] = shell(`need_command curl curl curl; ${NEEDS[name] ?? ":"}; ${SCRIPT} install "$1" >&3`, name).split("\n");
  return { folder, entry };
}

/** Otherwise whatever holds the port would be explored instead. @param {number} port */
async function needPort(port) {
  try {
    const server = createServer().listen(port, "127.0.0.1");
    await once(server, "listening");
    await once(server.close(), "close");
  } catch {
    throw new Failure(`cannot listen on port ${port}. Choose another with --port.`);
  }
}

/**
 * Serves a fresh copy of a subject behind the referee, or behind the proxy that plants faults.
 * @param {"referee" | "proxy"} front @param {string} name @param {number} port @param {string} log @param {Record<string, string>} [env]
 */
export async function serveBehind(front, name, port, log, env) {
  const hasBackend = !install(name).folder;
  await needPort(port);
  if (hasBackend) await needPort(port + BACKEND_PORT_OFFSET);
  return serve([SCRIPT, front, name, port], log, env);
}

/**
 * Serves a fresh copy of a subject that has a backend, with nothing in front of it. `data` and `installed` are its folders.
 * @param {string} name @param {number} port @param {string} log
 */
export async function serveAlone(name, port, log) {
  install(name);
  await needPort(port);
  const { url, stop, printed } = await serve([SCRIPT, "alone", name, port], log);
  const [data, installed] = printed().split("\n");
  return { url, stop, data, installed };
}

/**
 * Serves a folder during some work, without the referee, which would slow it.
 * @template T @param {{ folder: string, entry: string }} files @param {string} log @param {(url: string) => Promise<T>} work
 */
export async function withFiles({ folder, entry }, log, work) {
  const { url, stop } = await serve([process.execPath, "crates/web/playwright/serve.mjs"], log, { APP_FOLDER: folder });
  return work(new URL(entry, url).href).finally(stop);
}

/** Asks the referee or the proxy that stands in front of an app. @param {string} url The app's. @param {string} route */
export async function ask(url, route, method = "GET") {
  // The referee does not answer while it instruments a script, and may close a connection that it has left waiting.
  const reply = await fetch(new URL(route, url), { method, headers: { connection: "close" }, signal: AbortSignal.timeout(120_000) }).catch(() => {});
  if (!reply?.ok) throw new Failure(`the server of ${url} does not answer ${route}. See its log.`);
  return JSON.parse((await reply.text()) || "null");
}

// A simulated Android device for the real adb to connect to. README.md describes it.

import { parseArgs } from "node:util";
import { listenAsConsole } from "./adb/console.mjs";
import { services } from "./adb/services.mjs";
import { listenAsDaemon } from "./adb/transport.mjs";
import { appNamed } from "./apps/index.mjs";
import { Shell } from "./shell.mjs";
import { Device } from "./system/device.mjs";
import { Faults } from "./system/faults.mjs";
import { journalIn } from "./system/journal.mjs";

const { values } = parseArgs({
  options: {
    api: { type: "string" },
    app: { type: "string", multiple: true },
    fault: { type: "string", multiple: true },
    journal: { type: "string" },
  },
});

const api = Number(values.api ?? 33);
if (!(api >= 23 && api <= 36)) throw new Error(`--api takes 23 to 36, not ${values.api}`);

const journal = journalIn(values.journal);
const device = new Device(api, new Faults(values.fault ?? [], journal), journal);
for (const name of values.app ?? []) device.install(appNamed(name));

const shell = new Shell(device);
process.on("exit", () => shell.close());

const ports = { adb: await listenAsDaemon(device, services(device, shell)), console: await listenAsConsole(device) };
console.log(JSON.stringify(ports));

process.stdin.on("end", () => process.exit()).resume();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());

// Runs tsc once for each project, since they differ in their libraries and global types.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = join(root, "node_modules/typescript/bin/tsc");
const projects = [".", "scripts", "packaging", "corpus", "bench", "crates/report/assets", "crates/statewalk/tests/device"];

for (const project of projects) {
  // tsc fails on a project that has no input.
  if (!readdirSync(join(root, project)).some((name) => /\.m?js$/.test(name))) continue;
  console.log(`tsc --project ${project}`);
  const { status } = spawnSync(process.execPath, [tsc, "--project", project], { cwd: root, stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}

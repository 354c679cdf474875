// Runs tsc once for each project, since they differ in their libraries and global types.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = join(root, "node_modules/typescript/bin/tsc");
const projects = [".", "scripts", "packaging", "corpus", "bench", "crates/report/assets", "crates/statewalk/tests/device"];

for (const project of projects) {
  console.log(`tsc --project ${project}`);
  const { status } = spawnSync(process.execPath, [tsc, "--project", project], { cwd: root, stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}

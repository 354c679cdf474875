// Writes an APK that installs one of the simulated apps.
//   node build-apk.mjs APP FILE [SPLIT]

import { writeFileSync } from "node:fs";
import { appNamed } from "./apps/index.mjs";
import { writeApk } from "./system/apk.mjs";

const [name, file, split] = process.argv.slice(2);
writeFileSync(file, writeApk(name, appNamed(name).package, split));

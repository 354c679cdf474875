// Keeps gremlins.js, which is only a script for a page, at work on an app until it is killed.
//   node gremlins.mjs INSTALLED URL BROWSER WIDTH HEIGHT SEED

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const [installed, url, executablePath, width, height, seed] = process.argv.slice(2);
const require = createRequire(path.join(installed, "package.json"));
/** @type {typeof import("playwright-core")} */
const { chromium } = require("playwright-core");

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: Number(width), height: Number(height) }, acceptDownloads: false });

// With one seed for all documents, the horde would repeat itself after each load.
let documents = 0;
await page.exposeFunction("hordeSeed", () => Number(seed) * 1e6 + documents++);
await page.exposeFunction("hordeActed", (/** @type {number} */ count) => console.log(`acted ${count}`));
const scripts = [require.resolve("gremlins.js/dist/gremlins.min.js"), new URL("horde.js", import.meta.url)];
await page.addInitScript(scripts.map((file) => readFileSync(file, "utf8")).join("\n;"));

// A navigation that another one overtakes is no failure.
const goHome = () => page.goto(url).catch(() => {});

// Gremlins know no way back from another site, an error page or a picture.
let isDeadEnd = false;
page.on("response", (response) => {
  if (!response.request().isNavigationRequest() || response.frame() !== page.mainFrame()) return;
  isDeadEnd = !response.ok() || !response.headers()["content-type"]?.includes("html");
});
page.on("domcontentloaded", () => {
  if (isDeadEnd || !page.url().startsWith(new URL(url).origin)) goHome();
});
page.on("dialog", (dialog) => dialog.accept().catch(() => {}));
page.on("popup", (popup) => popup.close().catch(() => {}));
page.on("crash", () => {
  console.error("The page crashed.");
  process.exit(1);
});
await page.goto(url, { waitUntil: "commit" });

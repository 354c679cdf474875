// Makes an unpacked package work offline, and removes the pages that are not to be collected.
// usage: node prepare.mjs PACKAGE LIBRARIES PAGES [SPARED [ROOT]]

import { cpSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** `model collect` opens no page in node_modules, so the libraries' own demos stay out of the design. */
const LIBRARIES = "node_modules/__libraries";
const TAG = /<!--[^]*?-->|<script\b[^>]*\bsrc\s*=[^>]*>\s*<\/script>|<link\b[^>]*stylesheet[^>]*>/gi;
const ADDRESS = /(?<=\s(?:src|href)\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s>]+))/i;
/** Trackers, fonts, highlighters and polyfills. A page looks and listens much the same without them. */
const DISPENSABLE = `analytics googletagmanager googlesyndication adsbygoogle carbonads twitter facebook addthis sharethis
  disqus buttons.github gist.github apis.google maps.google ribbon font. fonts. font-awesome fontawesome icon typekit
  prettify highlight prism rainbow shcore shbrush shtheme mathjax modernizr html5shi respond. polyfill shim json2 excanvas
  ie10- ie-emulation livereload cordova normalize reset.`;

/** An app's router knows `/`, and not `/index.html`. */
const TO_FOLDER = `<script>history.replaceState(null, "", location.href.replace("/index.html", "/"))</script>`;

const [unpacked, libraryFolder, pagePatterns, spared = "", root = ""] = process.argv.slice(2);
const site = join(unpacked, root);
const dispensable = `${DISPENSABLE} ${spared}`.trim().toLowerCase().split(/\s+/);
const libraries = readFileSync(new URL("libraries.tsv", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"))
  .map(([pattern, files]) => ({ pattern: new RegExp(pattern, "i"), files: files.split(" ") }));
const files = filesIn("").sort();
const ownFiles = files.filter((file) => /\.(js|css)$/.test(file) && existsSync(join(site, file)));
const manifest = files.includes("package.json") ? JSON.parse(readFileSync(join(site, "package.json"), "utf8").trim()) : {};
const dependencies = { ...manifest.devDependencies, ...manifest.peerDependencies, ...manifest.dependencies };
const usedLibraries = new Set();

/** @param {string} folder @returns {string[]} */
function filesIn(folder) {
  const entries = readdirSync(join(site, folder), { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)]));
}

/** @param {string} pattern In which `*` stays within a folder and `**` does not. */
function expressionOf(pattern) {
  const parts = pattern.replace(/[.+?^$()[\]{}|]/g, "\\$&").split("**");
  return new RegExp(`^${parts.map((part) => part.replaceAll("*", "[^/]*")).join(".*")}\\.html?$`);
}

/** @param {string} path @returns {string} The file's name, without its version or `.min`. */
function plainName(path) {
  return basename(path).toLowerCase().replace(/[.-]min\b/, "").replace(/[.-]v?\d+(\.\d+)+/, "");
}

/**
 * Prefers the major version that the address or the package asks for.
 * @param {string} address
 */
function libraryFor(address) {
  const fitting = libraries.filter(({ pattern }) => pattern.test(`${dirname(address)}/${plainName(address)}`));
  const isWanted = (/** @type {string} */ file) => {
    const [name, version] = file.split("@");
    const wanted = address.match(/[@/-]v?(\d+)(?:\.\d|\/)/) ?? String(dependencies[name]).match(/(\d+)/);
    return wanted?.[1] === version.split(".")[0];
  };
  return (fitting.find((library) => isWanted(library.files[0])) ?? fitting[0])?.files.map((file) => `${LIBRARIES}/${file}`);
}

/**
 * @param {string} address
 * @param {string} page
 * @returns {string[] | undefined} The files to load in its place, none if it is fine, or undefined if it cannot be had.
 */
function mended(address, page) {
  const path = address.trim().replace(/[?#].*/, "");
  const isLocal = !/^(\w+:)?\/\//.test(path);
  if (path.startsWith("data:") || (isLocal && existsSync(join(site, path.startsWith("/") ? "" : dirname(page), path)))) return [];
  const namesakes = ownFiles.filter((file) => plainName(file) === plainName(path));
  const own = namesakes.find((file) => path.endsWith(file)) ?? namesakes.find((file) => file.startsWith("dist/")) ?? namesakes[0];
  const isDispensable = dispensable.some((part) => address.toLowerCase().includes(part));
  return libraryFor(path) ?? (own ? [own] : isDispensable ? [] : undefined);
}

/** @param {string} html Of an app that was built to be served from some address, which is now `/`. */
function rooted(html) {
  return html.replace(/(?<=<base\s+href=")\/[^"]*/i, "/").replace(/<head\b[^>]*>/i, (head) => head + TO_FOLDER);
}

/**
 * @param {string} page
 * @returns {string[]} The scripts and style sheets that it still lacks.
 */
function mend(page) {
  /** @type {string[]} */
  const lacking = [];
  // Latin-1 keeps the bytes of any encoding.
  const html = readFileSync(join(site, page), "latin1").replace(TAG, (tag) => {
    const address = tag.startsWith("<!--") ? "" : (tag.match(ADDRESS)?.slice(1).join("") ?? "");
    const replacements = address ? mended(address, page) : [];
    if (!replacements) lacking.push(address);
    if (!replacements?.length) return tag;
    for (const file of replacements) if (file.startsWith(LIBRARIES)) usedLibraries.add(file.split("/")[2]);
    const unchecked = tag.replace(/\sintegrity\s*=\s*("[^"]*"|'[^']*')/i, "");
    return replacements.map((file) => unchecked.replace(ADDRESS, () => `"/${file}"`)).join("");
  });
  // It may be a link to a file outside the site, which must stay as it is.
  rmSync(join(site, page));
  if (lacking.length === 0) writeFileSync(join(site, page), root ? rooted(html) : html, "latin1");
  return lacking;
}

const wanted = pagePatterns.split(" ").map(expressionOf);
const lacking = new Set();
let dropped = 0;
for (const page of files.filter((file) => /\.html?$/i.test(file))) {
  if (!wanted.some((pattern) => pattern.test(page)) || !existsSync(join(site, page))) {
    rmSync(join(site, page));
    continue;
  }
  // Without its scripts, a page would be full of controls that are labelled as dead.
  const addresses = mend(page);
  addresses.forEach((address) => lacking.add(basename(address)));
  dropped += Number(addresses.length > 0);
}
// Copied, since statewalk serves nothing behind a link that leaves the site.
for (const library of usedLibraries) cpSync(join(libraryFolder, library), join(site, LIBRARIES, library), { recursive: true });
if (dropped > 0) console.error(`${basename(unpacked)}: left out ${dropped} of its pages, for want of ${[...lacking].slice(0, 5).join(", ")}`);

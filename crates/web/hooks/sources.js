// Gives the page's markup and the text of its scripts. The driver sends this along, so it needs no hooks in the page.

/**
 * @param {string} url A script, or a page with inline ones.
 * @returns {Promise<string>} Two strings, as JSON: the markup with that script, and the other scripts of the page's origin.
 */
export async function sourcesAround(url) {
  const MAX_OTHER_SCRIPTS = 100;
  const read = (/** @type {string} */ script) =>
    fetch(script, { cache: "force-cache", signal: AbortSignal.timeout(2000) }).then((reply) => reply.text()).catch(() => "");
  const isInline = !url || url.split("#")[0] === location.href.split("#")[0];
  const loaded = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  const others = loaded.filter(({ name, initiatorType }) => initiatorType === "script" && name !== url && name.startsWith(`${location.origin}/`));
  const [own, ...rest] = await Promise.all([isInline ? "" : read(url), ...others.slice(0, MAX_OTHER_SCRIPTS).map(({ name }) => read(name))]);
  return JSON.stringify([`${document.documentElement.outerHTML}\n${own}`, rest.join("\n")]);
}

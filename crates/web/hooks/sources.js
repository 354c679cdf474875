// Gives the page's markup and the text of one script. The driver sends this along, so it needs no hooks in the page.

/* exported sourcesAround */

/** @param {string} url A script, or a page with inline ones. @returns {Promise<string>} A string, as JSON. */
async function sourcesAround(url) {
  const isInline = !url || url.split("#")[0] === location.href.split("#")[0];
  const fetched = isInline ? "" : fetch(url, { cache: "force-cache", signal: AbortSignal.timeout(2000) }).then((reply) => reply.text()).catch(() => "");
  return JSON.stringify(`${document.documentElement.outerHTML}\n${await fetched}`);
}

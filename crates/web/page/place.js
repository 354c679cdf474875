// Where the page is, and how it got there.

/* exported placeInHistory */

function placeInHistory() {
  const loadedFrom = performance.getEntriesByType("navigation")[0]?.name;
  const history = /** @type {any} */ (window).navigation;
  const before = history?.entries()[history.currentEntry?.index - 1];
  return {
    url: location.href,
    route: currentRoute(),
    // Not to the empty page that a reset starts from.
    canGoBack: Boolean(before) && !before.url?.endsWith("/__statewalk/blank"),
    isPathByScript: URL.parse(loadedFrom ?? location.href)?.pathname !== location.pathname,
    isReadByParent: window.frameElement !== null,
  };
}

/** The path, with the fragment unless that only points at a place on the page. */
function currentRoute() {
  const fragment = location.hash.replace(/\?.*/, "");
  const anchor = fragment.slice(1);
  const isPlace = document.getElementById(anchor) || document.getElementsByName(anchor).length > 0;
  const isRoute = !["", "/", "!", "!/", "top"].includes(anchor) && !isPlace;
  return (location.pathname + (isRoute ? fragment : "")).slice(0, 500);
}

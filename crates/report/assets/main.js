// Starts the parts that this page has.

/* global startLightbox, StateMap */

startLightbox();

const mapData = document.getElementById("map-data")?.textContent;
if (mapData) new StateMap(JSON.parse(mapData)).start();

// A link to a warning leads to a closed fold.
addEventListener("hashchange", () => {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
});

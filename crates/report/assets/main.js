// Entry of the report's script: starts the parts that this page has. For the map of states, start reading at map.js.

import { startCopying } from "./copy.js";
import { startDiagrams } from "./diagram.js";
import { startLightbox } from "./lightbox.js";
import { StateMap } from "./map.js";
import { startRoutes } from "./routes.js";
import { startScrollCues } from "./scroll-cues.js";
import { startUntried } from "./untried.js";

startLightbox();
startCopying();
startDiagrams();
startRoutes();
startUntried();

const mapData = document.getElementById("map-data")?.textContent;
if (mapData) new StateMap(JSON.parse(mapData)).start();

startScrollCues();

// A link to a warning, a class or a route's untried controls leads to a closed fold.
function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", openTarget);
openTarget();

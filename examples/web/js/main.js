// Routes by the URL's hash, and keeps the header up to date.

import * as basket from "./basket.js";
import { plants } from "./catalogue.js";
import { find } from "./dom.js";
import { basketScreen, checkoutScreen, plantScreen, shopScreen, thanksScreen, visitScreen } from "./screens.js";

const routes = new Map([
  ["#/basket", () => basketScreen(render)],
  ["#/checkout", checkoutScreen],
  ["#/thanks", thanksScreen],
  ["#/visit", visitScreen],
]);
for (const plant of plants) routes.set(`#/plants/${plant.id}`, () => plantScreen(plant));

function render() {
  const route = location.hash || "#/";
  const screen = routes.get(route) ?? shopScreen;
  find(document, "main", HTMLElement).replaceChildren(screen());
  find(document, "#basket-count", HTMLElement).textContent = String(basket.items().length);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === route ? "page" : null;
  }
  scrollTo(0, 0);
}

function tick() {
  find(document, "#clock", HTMLElement).textContent = new Date().toLocaleTimeString("en-GB");
}

addEventListener("hashchange", render);
setInterval(tick, 1000);
render();
tick();

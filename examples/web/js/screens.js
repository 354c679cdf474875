// One function builds each screen.

import * as basket from "./basket.js";
import { money, pictureOf, plants, quoteDelivery, wateringPlans } from "./catalogue.js";
import { fill, find, fromTemplate } from "./dom.js";

/** @import { Plant } from "./catalogue.js" */

/** @param {Plant} plant */
function card(plant) {
  const { name, tagline } = plant;
  const view = fromTemplate("card", { name, tagline, price: money(plant.price) });
  find(view, "img", HTMLImageElement).src = pictureOf(plant);
  find(view, "a", HTMLAnchorElement).href = `#/plants/${plant.id}`;
  return view;
}

export function shopScreen() {
  const view = fromTemplate("shop");
  const list = find(view, ".cards", HTMLElement);
  const sort = find(view, "[name=sort]", HTMLSelectElement);
  const showCards = () => {
    const sorted = [...plants].sort((a, b) =>
      sort.value === "price" ? a.price - b.price : a.name.localeCompare(b.name),
    );
    list.replaceChildren(...sorted.map(card));
  };
  sort.addEventListener("change", showCards);
  showCards();
  return view;
}

/** @param {ParentNode} view */
function connectTabs(view) {
  const pairs = [...view.querySelectorAll("[role=tab]")].map((tab) => ({
    tab,
    panel: find(view, `#${tab.getAttribute("aria-controls")}`, HTMLElement),
  }));
  for (const chosen of pairs) {
    chosen.tab.addEventListener("click", () => {
      for (const { tab, panel } of pairs) {
        tab.ariaSelected = String(tab === chosen.tab);
        panel.hidden = tab !== chosen.tab;
      }
    });
  }
}

/**
 * @param {Plant} plant
 * @param {HTMLDialogElement} dialog
 */
function showWateringPlan(plant, dialog) {
  const plan = wateringPlans[plant.id];
  fill(dialog, { summer: plan.summer, winter: plan.winter });
  dialog.showModal();
}

/** @param {Plant} plant */
export function plantScreen(plant) {
  const view = fromTemplate("plant", { name: plant.name, price: money(plant.price), ...plant.details });
  const dialog = find(view, "dialog", HTMLDialogElement);
  find(view, "img", HTMLImageElement).src = pictureOf(plant);
  find(view, "[name=add]", HTMLElement).addEventListener("click", () => {
    basket.add(plant.id);
    location.hash = "#/basket";
  });
  find(view, "[name=watering]", HTMLElement).addEventListener("click", () => showWateringPlan(plant, dialog));
  connectTabs(view);
  return view;
}

/** @param {() => void} refresh */
export function basketScreen(refresh) {
  if (basket.items().length === 0) return fromTemplate("empty-basket");
  const view = fromTemplate("basket", { total: money(basket.total()) });
  for (const { plant, quantity } of basket.lines()) {
    const price = money(plant.price * quantity);
    const line = fromTemplate("line", { name: plant.name, quantity: `× ${quantity}`, price });
    find(line, "img", HTMLImageElement).src = pictureOf(plant);
    find(view, ".lines", HTMLElement).append(line);
  }
  find(view, "[name=empty]", HTMLElement).addEventListener("click", () => {
    basket.clear();
    refresh();
  });
  return view;
}

export function checkoutScreen() {
  if (basket.items().length === 0) return fromTemplate("empty-basket");
  const view = fromTemplate("checkout");
  const form = find(view, "form", HTMLFormElement);
  const delivery = find(form, "[name=delivery]", HTMLSelectElement);
  /** @param {number} rate */
  const showTotal = (rate) => fill(form, { delivery: money(rate), total: money(basket.total() + rate) });
  delivery.addEventListener("change", async () => showTotal(await quoteDelivery(delivery.value)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    basket.clear();
    location.hash = "#/thanks";
  });
  showTotal(0);
  return view;
}

export function thanksScreen() {
  return fromTemplate("thanks");
}

export function visitScreen() {
  const view = fromTemplate("visit");
  const form = find(view, "form", HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    console.error("Question not sent: no inbox is configured");
    find(form, ".error", HTMLElement).hidden = false;
  });
  return view;
}

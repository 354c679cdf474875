// The faults that bench/run playwright plants in the example shop. A model chose them before the choice of journeys was
// written. A fault that is missed stays as it is.

/** @typedef {{ name: string, effect: string, edits: import("../baseline/variants.mjs").Edit[] }} Fault */

const [PAGE, BASKET, CATALOGUE, SCREENS] = ["index.html", "js/basket.js", "js/catalogue.js", "js/screens.js"];

/** @type {(name: string, effect: string, file: string, from: string, to: string) => Fault} */
const fault = (name, effect, file, from, to) => ({ name, effect, edits: [{ file, from, to }] });

export const FAULTS = [
  fault("sort", "Lowest price puts the highest first.", SCREENS, "a.price - b.price", "b.price - a.price"),
  fault("price", "The snake plant costs a tenth of its price.", CATALOGUE, "price: 2200", "price: 220"),
  fault("tab", "A tab's panel stays when another is chosen.", SCREENS, "panel.hidden = tab !== chosen.tab", "panel.hidden &&= tab !== chosen.tab"),
  fault("plan", "The watering plan has summer's text for winter too.", SCREENS, "winter: plan.winter", "winter: plan.summer"),
  fault("dialog", "Got it does not close the dialog.", PAGE, '<button class="primary">Got it', '<button type="button" class="primary">Got it'),
  fault("add", "Adding a plant replaces what was in the basket.", BASKET, "[...items(), id]", "[id]"),
  fault("quantity", "The total ignores quantities.", BASKET, "line.plant.price * line.quantity", "line.plant.price"),
  fault("empty", "Empty basket leaves the old screen in place.", SCREENS, "    refresh();\n", ""),
  fault("delivery", "The total lacks the price of delivery.", SCREENS, "basket.total() + rate", "basket.total()"),
  fault("order", "The basket stays full after an order.", SCREENS, 'basket.clear();\n    location.hash = "#/thanks"', 'location.hash = "#/thanks"'),
  fault("link", "Browse plants leads to the page for visitors.", PAGE, 'href="#/">Browse plants', 'href="#/visit">Browse plants'),
  fault("message", "A question that cannot be sent gets no message.", SCREENS, ".hidden = false", ".hidden = true"),
];
